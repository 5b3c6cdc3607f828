package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) accountRoutes() {
	handleJSON(a, a.listTeams, route{pattern: "GET /v1/teams", summary: "List teams", access: operatorOnly})
	handleJSON(a, a.createTeam, route{
		pattern: "POST /v1/teams", summary: "Create a team", access: operatorOnly, status: http.StatusCreated,
	})
	handleJSON(a, a.showTeam, route{pattern: "GET /v1/teams/{id}", summary: "Show a team", access: userOrOperator})
	handleJSON(a, a.changeTeam, route{
		pattern: "PATCH /v1/teams/{id}", summary: "Change a team", access: userOrOperator,
	})
	handleNoContent(a, a.deleteTeam, route{
		pattern: "DELETE /v1/teams/{id}", summary: "Delete an empty team", access: operatorOnly,
	})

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
	handleJSON(a, a.listSecrets, route{
		pattern: "GET /v1/users/{id}/secrets",
		summary: "Name the secrets that a person may hold or a channel has",
		access:  userOrOperator,
	})
	handleJSON(a, a.replaceSecrets, route{
		pattern: "POST /v1/users/{id}/secrets", summary: "Replace every secret of a channel", access: userOrOperator,
	})
	handleJSON(a, a.deleteUser, route{
		pattern: "DELETE /v1/users/{id}", summary: "Delete a user and their data", access: userOrOperator,
	})

	handleJSON(a, a.listAuditLog, route{pattern: "GET /v1/audit", summary: "List the audit log", access: userOrOperator})

	handleJSON(a, a.createSignInLink, route{
		pattern: "POST /v1/signin-links",
		summary: "Create a sign-in link",
		access:  userOrOperator,
		status:  http.StatusCreated,
	})
	handleJSON(a, a.signIn, route{
		pattern: "POST /v1/signin",
		summary: "Spend a sign-in link on a token",
		access:  anyone,
		status:  http.StatusCreated,
	})

	handleJSON(a, a.listSessions, route{pattern: "GET /v1/sessions", summary: "List signed-in browsers"})
	handleNoContent(a, a.signOut, route{pattern: "DELETE /v1/sessions/{id}", summary: "Sign a browser out"})
	handleNoContent(a, a.signOutAll, route{
		pattern: "DELETE /v1/sessions", summary: "Sign every browser out and void unused sign-in links",
	})

	handleJSON(a, a.listTokens, route{pattern: "GET /v1/tokens", summary: "List tokens"})
	handleJSON(a, a.createToken, route{
		pattern: "POST /v1/tokens", summary: "Create a token", status: http.StatusCreated,
	})
	handleJSON(a, a.renameToken, route{pattern: "PATCH /v1/tokens/{id}", summary: "Rename a token"})
	handleNoContent(a, a.revokeToken, route{pattern: "DELETE /v1/tokens/{id}", summary: "Revoke a token"})
}

func (a *api) listTeams(ctx context.Context, _ auth.Caller, in *wire.Paging) (wire.Page[wire.Team], error) {
	all, err := a.service.Accounts.Teams(ctx)
	return wire.PageOf(all, *in, func(t wire.Team) string { return t.ID }), err
}

func (a *api) createTeam(ctx context.Context, _ auth.Caller, in *withBody[wire.Named]) (wire.Team, error) {
	return a.service.Accounts.CreateTeam(ctx, in.Body)
}

func (a *api) showTeam(ctx context.Context, c auth.Caller, in *withID) (wire.Team, error) {
	return a.service.Accounts.Team(ctx, c, in.ID)
}

func (a *api) changeTeam(ctx context.Context, c auth.Caller, in *withIDAndBody[wire.TeamChange]) (wire.Team, error) {
	return a.service.Accounts.ChangeTeam(ctx, c, in.ID, in.Body)
}

func (a *api) deleteTeam(ctx context.Context, _ auth.Caller, in *withID) error {
	return a.service.Accounts.DeleteTeam(ctx, in.ID)
}

// InTeam lets the operator name a team. Users are always in their own.
type InTeam struct {
	Team string `query:"team" maxLength:"100" doc:"For the operator: a team's id or name. The default team if absent."`
}

type teamPage struct {
	InTeam
	wire.Paging
}

type userPath struct {
	InTeam
	User string `path:"id" doc:"An id or a name."`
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

func (a *api) listUsers(ctx context.Context, c auth.Caller, in *teamPage) (wire.Page[wire.User], error) {
	all, err := a.service.Accounts.Users(ctx, c, in.Team)
	return wire.PageOf(all, in.Paging, func(u wire.User) string { return u.ID }), err
}

func (a *api) createUser(ctx context.Context, c auth.Caller, in *withBody[wire.NewUser]) (wire.User, error) {
	return a.service.Accounts.CreateUser(ctx, c, in.Body)
}

func (a *api) changeUser(ctx context.Context, c auth.Caller, in *userChange) (wire.User, error) {
	return a.service.Accounts.ChangeUser(ctx, c, in.Team, in.User, in.Body)
}

func (a *api) listHeldInboxes(ctx context.Context, c auth.Caller, in *userPage) (wire.Page[wire.Inbox], error) {
	secrets, err := a.service.Accounts.Secrets(ctx, c, in.Team, in.User)
	return wire.PageOf(secrets.Inboxes, in.Paging, func(inbox wire.Inbox) string { return inbox.ID }), err
}

func (a *api) listSecrets(ctx context.Context, c auth.Caller, in *userPath) (wire.Secrets, error) {
	return a.service.Accounts.Secrets(ctx, c, in.Team, in.User)
}

func (a *api) replaceSecrets(ctx context.Context, c auth.Caller, in *userPath) (wire.Secrets, error) {
	return a.service.Accounts.ReplaceSecrets(ctx, c, in.Team, in.User)
}

func (a *api) deleteUser(ctx context.Context, c auth.Caller, in *userRemoval) (wire.Removed, error) {
	return a.service.Accounts.DeleteUser(ctx, c, in.Team, in.User, in.Removal)
}

func (a *api) listAuditLog(ctx context.Context, c auth.Caller, in *teamPage) (wire.Page[domain.Event], error) {
	return a.service.Accounts.AuditLog(ctx, c, in.Team, in.Paging)
}

func (a *api) createSignInLink(
	ctx context.Context, c auth.Caller, in *withBody[wire.SignInRequest],
) (wire.SignInLink, error) {
	return a.service.Accounts.SignInLink(ctx, c, in.Body)
}

func (a *api) signIn(ctx context.Context, _ auth.Caller, in *withBody[wire.SignIn]) (wire.SignedIn, error) {
	link, err := a.service.Auth.Authenticate(ctx, in.Body.Token, domain.SignInToken)
	if err == nil && link.User.Invited { // otherwise SignIn says what is wrong with the link
		if err := a.service.Settings.GuessZone(ctx, link.User, in.Body.TimeZone); err != nil {
			return wire.SignedIn{}, err
		}
	}
	token, err := a.service.Accounts.SignIn(ctx, in.Body.Token, domain.APIToken, in.Body.Name)
	return wire.SignedIn{Token: token}, err
}

func (a *api) listSessions(ctx context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.Session], error) {
	all, err := a.service.Accounts.Sessions(ctx, c.User)
	return wire.PageOf(all, *in, func(s wire.Session) string { return s.ID }), err
}

func (a *api) signOut(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Accounts.SignOut(ctx, c.User, in.ID)
}

func (a *api) signOutAll(ctx context.Context, c auth.Caller, _ *noInput) error {
	return a.service.Accounts.SignOutOthers(ctx, c)
}

func (a *api) listTokens(ctx context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.Token], error) {
	all, err := a.service.Accounts.Tokens(ctx, c.User)
	return wire.PageOf(all, *in, func(t wire.Token) string { return t.ID }), err
}

func (a *api) createToken(ctx context.Context, c auth.Caller, in *withBody[wire.Named]) (wire.Token, error) {
	return a.service.Accounts.CreateToken(ctx, c.User, in.Body)
}

func (a *api) renameToken(ctx context.Context, c auth.Caller, in *withIDAndBody[wire.Named]) (wire.Token, error) {
	return a.service.Accounts.RenameToken(ctx, c.User, in.ID, in.Body)
}

func (a *api) revokeToken(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Accounts.DeleteToken(ctx, c.User, in.ID)
}
