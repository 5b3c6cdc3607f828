package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) inboxRoutes() {
	handleJSON(a, a.listInboxes, route{pattern: "GET /v1/inboxes", summary: "List inboxes"})
	handleJSON(a, a.createInbox, route{
		pattern: "POST /v1/inboxes", summary: "Create an inbox", status: http.StatusCreated,
	})
	handleJSON(a, a.changeInbox, route{pattern: "PATCH /v1/inboxes/{id}", summary: "Change an inbox"})
	handleJSON(a, a.lastRefused, route{pattern: "GET /v1/inboxes/{id}/refused", summary: "Get the last refused push"})
	handleJSON(a, a.tryMapping, route{
		pattern: "POST /v1/inboxes/{id}/try", summary: "Try a mapping on the last refused push",
	})
	handleNoContent(a, a.deleteInbox, route{pattern: "DELETE /v1/inboxes/{id}", summary: "Delete an inbox"})
	handleJSON(a, a.replaceInboxToken, route{
		pattern: "POST /v1/inboxes/{id}/token", summary: "Replace an inbox's token",
	})
}

func (a *api) listInboxes(ctx context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Inbox], error) {
	all, err := a.service.Inboxes(ctx, c.User)
	return service.PageOf(all, *in, func(i wire.Inbox) string { return i.ID }), err
}

func (a *api) createInbox(ctx context.Context, c service.Caller, in *withBody[wire.Named]) (wire.Inbox, error) {
	return a.service.CreateInbox(ctx, c.User, in.Body)
}

func (a *api) changeInbox(
	ctx context.Context, c service.Caller, in *withIDAndBody[wire.InboxChange],
) (wire.Inbox, error) {
	return a.service.ChangeInbox(ctx, c.User, in.ID, in.Body)
}

func (a *api) lastRefused(ctx context.Context, c service.Caller, in *withID) (domain.RefusedPush, error) {
	return a.service.LastRefused(ctx, c.User, in.ID)
}

func (a *api) tryMapping(
	ctx context.Context, c service.Caller, in *withIDAndBody[domain.Mapping],
) (wire.Page[wire.PushedAlert], error) {
	alerts, err := a.service.TryMapping(ctx, c.User, in.ID, in.Body)
	return wire.Page[wire.PushedAlert]{Items: alerts}, err
}

func (a *api) deleteInbox(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.DeleteInbox(ctx, c.User, in.ID)
}

func (a *api) replaceInboxToken(ctx context.Context, c service.Caller, in *withID) (wire.Inbox, error) {
	return a.service.ReplaceInboxToken(ctx, c.User, in.ID)
}
