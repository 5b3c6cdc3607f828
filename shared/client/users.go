package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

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

// HeldInboxes lists the inboxes whose tokens a user may hold.
func (c Client) HeldInboxes(ctx context.Context, user string) ([]wire.Inbox, error) {
	return List[wire.Inbox](ctx, c, c.inTeam(pathOf("/v1/users/%s/inboxes", user)), 0)
}

// DeleteUser removes the user with an id or a name, and all their data.
func (c Client) DeleteUser(ctx context.Context, user string, request wire.Removal) (wire.Removed, error) {
	path := withQuery(c.inTeam(pathOf("/v1/users/%s", user)), request)
	return Call[wire.Removed](ctx, c, http.MethodDelete, path, nil)
}
