package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service"
)

// InTeam lets the operator name a team. Users are always in their own.
type InTeam struct {
	Team string `query:"team" maxLength:"100" doc:"For the operator: a team's id or name. The default team if absent."`
}

type teamPage struct {
	InTeam
	service.Paging
}

type byUser struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
}

type userEdit struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
	Body service.UserChange
}

// SignIn trades a sign-in link for an API token.
type SignIn struct {
	Token string `json:"token" doc:"The last part of the link's path."`
	Name  string `json:"name" minLength:"1" maxLength:"100" doc:"A name for the new token."`
}

// SignedIn has the new API token.
type SignedIn struct {
	Token string `json:"token"`
}

func (a *api) peopleRoutes() {
	s := a.service
	show(a, "GET /v1/me", "Show yourself", func(_ context.Context, user domain.User) (service.Me, error) { return s.Me(user), nil })
	submit(a, route{pattern: "PATCH /v1/me", summary: "Change your settings"}, s.ChangeSettings)

	list(a, "GET /v1/tokens", "List tokens", s.Tokens, func(t service.Token) string { return t.ID })
	create(a, "POST /v1/tokens", "Create a token", s.CreateToken)
	change(a, "PATCH /v1/tokens/{id}", "Rename a token", s.RenameToken)
	act(a, "DELETE /v1/tokens/{id}", "Revoke a token", s.DeleteToken)

	answer(a, route{"POST /v1/signin-links", "Create a sign-in link", either, http.StatusCreated},
		func(ctx context.Context, c service.Caller, in *body[service.SignInRequest]) (service.SignInLink, error) {
			return s.SignInLink(ctx, c, in.Body)
		})
	answer(a, route{"POST /v1/signin", "Spend a sign-in link on a token", anyone, http.StatusCreated},
		func(ctx context.Context, _ service.Caller, in *body[SignIn]) (SignedIn, error) {
			token, err := s.SignIn(ctx, in.Body.Token, domain.APIToken, in.Body.Name)
			return SignedIn{token}, err
		})
	a.userRoutes()
	a.teamRoutes()
}

func (a *api) userRoutes() {
	s := a.service
	answer(a, route{"GET /v1/users", "List users", either, 0},
		func(ctx context.Context, c service.Caller, in *teamPage) (service.Page[service.User], error) {
			all, err := s.Users(ctx, c, in.Team)
			return service.PageOf(all, in.Paging, func(u service.User) string { return u.ID }), err
		})
	answer(a, route{"POST /v1/users", "Create a user or a shared channel", either, http.StatusCreated},
		func(ctx context.Context, c service.Caller, in *body[service.NewUser]) (service.User, error) {
			return s.CreateUser(ctx, c, in.Body)
		})
	answer(a, route{"PATCH /v1/users/{id}", "Change a user", either, 0},
		func(ctx context.Context, c service.Caller, in *userEdit) (service.User, error) {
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
		func(ctx context.Context, _ service.Caller, in *paged) (service.Page[service.Team], error) {
			all, err := s.Teams(ctx)
			return service.PageOf(all, in.Paging, func(t service.Team) string { return t.ID }), err
		})
	answer(a, route{"POST /v1/teams", "Create a team", operator, http.StatusCreated},
		func(ctx context.Context, _ service.Caller, in *body[service.Named]) (service.Team, error) {
			return s.CreateTeam(ctx, in.Body)
		})
	answer(a, route{"GET /v1/teams/{id}", "Show a team", either, 0},
		func(ctx context.Context, c service.Caller, in *byID) (service.Team, error) {
			return s.Team(ctx, c, in.ID)
		})
	answer(a, route{"PATCH /v1/teams/{id}", "Change a team", either, 0},
		func(ctx context.Context, c service.Caller, in *edit[service.TeamChange]) (service.Team, error) {
			return s.ChangeTeam(ctx, c, in.ID, in.Body)
		})
	perform(a, route{"DELETE /v1/teams/{id}", "Delete an empty team", operator, 0},
		func(ctx context.Context, _ service.Caller, in *byID) error { return s.DeleteTeam(ctx, in.ID) })
}
