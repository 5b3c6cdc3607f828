package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

// InTeam lets the operator name a team. Users are always in their own.
type InTeam struct {
	Team string `query:"team" maxLength:"100" doc:"For the operator: a team's id or name. The default team if absent."`
}

type teamPage struct {
	InTeam
	wire.Paging
}

type byUser struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
}

type userEdit struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
	Body wire.UserChange
}

func (a *api) peopleRoutes() {
	s := a.service
	show(a, "GET /v1/me", "Show yourself", func(_ context.Context, user domain.User) (wire.Me, error) { return s.Me(user), nil })
	submit(a, route{pattern: "PATCH /v1/me", summary: "Change your settings"}, s.ChangeSettings)

	list(a, "GET /v1/tokens", "List tokens", s.Tokens, func(t wire.Token) string { return t.ID })
	create(a, "POST /v1/tokens", "Create a token", s.CreateToken)
	change(a, "PATCH /v1/tokens/{id}", "Rename a token", s.RenameToken)
	act(a, "DELETE /v1/tokens/{id}", "Revoke a token", s.DeleteToken)

	answer(a, route{"POST /v1/signin-links", "Create a sign-in link", either, http.StatusCreated},
		func(ctx context.Context, c service.Caller, in *body[wire.SignInRequest]) (wire.SignInLink, error) {
			return s.SignInLink(ctx, c, in.Body)
		})
	answer(a, route{"POST /v1/signin", "Spend a sign-in link on a token", anyone, http.StatusCreated},
		func(ctx context.Context, _ service.Caller, in *body[wire.SignIn]) (wire.SignedIn, error) {
			token, err := s.SignIn(ctx, in.Body.Token, domain.APIToken, in.Body.Name)
			return wire.SignedIn{Token: token}, err
		})
	a.userRoutes()
	a.teamRoutes()
}

func (a *api) userRoutes() {
	s := a.service
	answer(a, route{"GET /v1/users", "List users", either, 0},
		func(ctx context.Context, c service.Caller, in *teamPage) (wire.Page[wire.User], error) {
			all, err := s.Users(ctx, c, in.Team)
			return service.PageOf(all, in.Paging, func(u wire.User) string { return u.ID }), err
		})
	answer(a, route{"POST /v1/users", "Create a user or a shared channel", either, http.StatusCreated},
		func(ctx context.Context, c service.Caller, in *body[wire.NewUser]) (wire.User, error) {
			return s.CreateUser(ctx, c, in.Body)
		})
	answer(a, route{"PATCH /v1/users/{id}", "Change a user", either, 0},
		func(ctx context.Context, c service.Caller, in *userEdit) (wire.User, error) {
			return s.ChangeUser(ctx, c, in.Team, in.User, in.Body)
		})
	perform(a, route{"DELETE /v1/users/{id}", "Delete a user and their data", either, 0},
		func(ctx context.Context, c service.Caller, in *byUser) error {
			return s.DeleteUser(ctx, c, in.Team, in.User)
		})
}

func (a *api) teamRoutes() {
	s := a.service
	answer(a, route{"GET /v1/teams", "List teams", operator, 0},
		func(ctx context.Context, _ service.Caller, in *paged) (wire.Page[wire.Team], error) {
			all, err := s.Teams(ctx)
			return service.PageOf(all, in.Paging, func(t wire.Team) string { return t.ID }), err
		})
	answer(a, route{"POST /v1/teams", "Create a team", operator, http.StatusCreated},
		func(ctx context.Context, _ service.Caller, in *body[wire.Named]) (wire.Team, error) {
			return s.CreateTeam(ctx, in.Body)
		})
	answer(a, route{"GET /v1/teams/{id}", "Show a team", either, 0},
		func(ctx context.Context, c service.Caller, in *byID) (wire.Team, error) {
			return s.Team(ctx, c, in.ID)
		})
	answer(a, route{"PATCH /v1/teams/{id}", "Change a team", either, 0},
		func(ctx context.Context, c service.Caller, in *edit[wire.TeamChange]) (wire.Team, error) {
			return s.ChangeTeam(ctx, c, in.ID, in.Body)
		})
	perform(a, route{"DELETE /v1/teams/{id}", "Delete an empty team", operator, 0},
		func(ctx context.Context, _ service.Caller, in *byID) error { return s.DeleteTeam(ctx, in.ID) })
}
