package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) sessionRoutes() {
	handleJSON(a, a.listSessions, route{pattern: "GET /v1/sessions", summary: "List signed-in browsers"})
	handleNoContent(a, a.signOut, route{pattern: "DELETE /v1/sessions/{id}", summary: "Sign a browser out"})
	handleNoContent(a, a.signOutAll, route{
		pattern: "DELETE /v1/sessions", summary: "Sign every browser out and void unused sign-in links",
	})
}

func (a *api) listSessions(ctx context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Session], error) {
	all, err := a.service.Sessions(ctx, c.User)
	return service.PageOf(all, *in, func(s wire.Session) string { return s.ID }), err
}

func (a *api) signOut(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.SignOut(ctx, c.User, in.ID)
}

func (a *api) signOutAll(ctx context.Context, c service.Caller, _ *noInput) error {
	return a.service.SignOutOthers(ctx, c)
}
