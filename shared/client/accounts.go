package client

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Teams lists every team, for the operator.
func (c Client) Teams(ctx context.Context) ([]wire.Team, error) {
	return List[wire.Team](ctx, c, "/v1/teams", 0)
}

// TeamByID returns one team.
func (c Client) TeamByID(ctx context.Context, id string) (wire.Team, error) {
	return Call[wire.Team](ctx, c, http.MethodGet, pathOf("/v1/teams/%s", id), nil)
}

// CreateTeam makes a team, for the operator.
func (c Client) CreateTeam(ctx context.Context, request wire.Named) (wire.Team, error) {
	return Call[wire.Team](ctx, c, http.MethodPost, "/v1/teams", request)
}

// ChangeTeam changes a team's settings.
func (c Client) ChangeTeam(ctx context.Context, id string, change wire.TeamChange) (wire.Team, error) {
	return Call[wire.Team](ctx, c, http.MethodPatch, pathOf("/v1/teams/%s", id), change)
}

// DeleteTeam removes a team that has no users, for the operator.
func (c Client) DeleteTeam(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/teams/%s", id))
}

// Users lists the team's people and shared channels.
func (c Client) Users(ctx context.Context) ([]wire.User, error) {
	return List[wire.User](ctx, c, c.inTeam("/v1/users"), 0)
}

// CreateUser adds a person or a shared channel.
func (c Client) CreateUser(ctx context.Context, request wire.NewUser) (wire.User, error) {
	return Call[wire.User](ctx, c, http.MethodPost, "/v1/users", request)
}

// ChangeUser changes the user with an id or a name.
func (c Client) ChangeUser(ctx context.Context, user string, change wire.UserChange) (wire.User, error) {
	return Call[wire.User](ctx, c, http.MethodPatch, c.inTeam(pathOf("/v1/users/%s", user)), change)
}

// Secrets names the secrets that a person may hold, or those that a channel has.
func (c Client) Secrets(ctx context.Context, user string) (wire.Secrets, error) {
	return Call[wire.Secrets](ctx, c, http.MethodGet, c.inTeam(pathOf("/v1/users/%s/secrets", user)), nil)
}

// ReplaceSecrets replaces every secret of a channel, and returns the new ones.
func (c Client) ReplaceSecrets(ctx context.Context, channel string) (wire.Secrets, error) {
	return Call[wire.Secrets](ctx, c, http.MethodPost, c.inTeam(pathOf("/v1/users/%s/secrets", channel)), nil)
}

// DeleteUser removes the user with an id or a name, and all their data.
func (c Client) DeleteUser(ctx context.Context, user string, request wire.Removal) (wire.Removed, error) {
	path := withQuery(c.inTeam(pathOf("/v1/users/%s", user)), request)
	return Call[wire.Removed](ctx, c, http.MethodDelete, path, nil)
}

// SignInLink makes a link that signs a user in once.
func (c Client) SignInLink(ctx context.Context, request wire.SignInRequest) (wire.SignInLink, error) {
	return Call[wire.SignInLink](ctx, c, http.MethodPost, "/v1/signin-links", request)
}

// SignIn spends a sign-in link on an API token. The client needs no token for it.
func (c Client) SignIn(ctx context.Context, request wire.SignIn) (wire.SignedIn, error) {
	return Call[wire.SignedIn](ctx, c, http.MethodPost, "/v1/signin", request)
}

// Sessions lists the browsers in which the user is signed in.
func (c Client) Sessions(ctx context.Context) ([]wire.Session, error) {
	return List[wire.Session](ctx, c, "/v1/sessions", 0)
}

// SignOut signs one browser out.
func (c Client) SignOut(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/sessions/%s", id))
}

// SignOutAll signs every browser out, and voids the user's unused sign-in links.
func (c Client) SignOutAll(ctx context.Context) error {
	return c.do(ctx, http.MethodDelete, "/v1/sessions")
}

// Tokens lists the user's API tokens.
func (c Client) Tokens(ctx context.Context) ([]wire.Token, error) {
	return List[wire.Token](ctx, c, "/v1/tokens", 0)
}

// CreateToken makes an API token.
func (c Client) CreateToken(ctx context.Context, request wire.Named) (wire.Token, error) {
	return Call[wire.Token](ctx, c, http.MethodPost, "/v1/tokens", request)
}

// RenameToken changes a token's name.
func (c Client) RenameToken(ctx context.Context, id string, request wire.Named) (wire.Token, error) {
	return Call[wire.Token](ctx, c, http.MethodPatch, pathOf("/v1/tokens/%s", id), request)
}

// DeleteToken revokes a token.
func (c Client) DeleteToken(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/tokens/%s", id))
}

// AuditLog returns the latest events of the team's audit log: at most limit, or with 0 all.
func (c Client) AuditLog(ctx context.Context, limit int) ([]domain.Event, error) {
	return List[domain.Event](ctx, c, c.inTeam("/v1/audit"), limit)
}
