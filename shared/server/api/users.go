package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) userRoutes() {
	handleJSON(a, a.listUsers, route{pattern: "GET /v1/users", summary: "List users", access: userOrOperator})
	handleJSON(a, a.createUser, route{
		pattern: "POST /v1/users",
		summary: "Create a user or a shared channel",
		access:  userOrOperator,
		status:  http.StatusCreated,
	})
	handleJSON(a, a.changeUser, route{
		pattern: "PATCH /v1/users/{id}", summary: "Change a user", access: userOrOperator,
	})
	handleJSON(a, a.listHeldInboxes, route{
		pattern: "GET /v1/users/{id}/inboxes",
		summary: "List the inboxes whose tokens a user may hold",
		access:  userOrOperator,
	})
	handleJSON(a, a.deleteUser, route{
		pattern: "DELETE /v1/users/{id}", summary: "Delete a user and their data", access: userOrOperator,
	})
}

// InTeam lets the operator name a team. Users are always in their own.
type InTeam struct {
	Team string `query:"team" maxLength:"100" doc:"For the operator: a team's id or name. The default team if absent."`
}

type teamPage struct {
	InTeam
	wire.Paging
}

type userPage struct {
	InTeam
	wire.Paging
	User string `path:"id" doc:"An id or a name."`
}

type userRemoval struct {
	InTeam
	wire.Removal
	User string `path:"id" doc:"An id or a name."`
}

type userChange struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
	Body wire.UserChange
}

func (a *api) listUsers(ctx context.Context, c service.Caller, in *teamPage) (wire.Page[wire.User], error) {
	all, err := a.service.Users(ctx, c, in.Team)
	return service.PageOf(all, in.Paging, func(u wire.User) string { return u.ID }), err
}

func (a *api) createUser(ctx context.Context, c service.Caller, in *withBody[wire.NewUser]) (wire.User, error) {
	return a.service.CreateUser(ctx, c, in.Body)
}

func (a *api) changeUser(ctx context.Context, c service.Caller, in *userChange) (wire.User, error) {
	return a.service.ChangeUser(ctx, c, in.Team, in.User, in.Body)
}

func (a *api) listHeldInboxes(ctx context.Context, c service.Caller, in *userPage) (wire.Page[wire.Inbox], error) {
	all, err := a.service.HeldInboxes(ctx, c, in.Team, in.User)
	return service.PageOf(all, in.Paging, func(inbox wire.Inbox) string { return inbox.ID }), err
}

func (a *api) deleteUser(ctx context.Context, c service.Caller, in *userRemoval) (wire.Removed, error) {
	return a.service.DeleteUser(ctx, c, in.Team, in.User, in.Removal)
}
