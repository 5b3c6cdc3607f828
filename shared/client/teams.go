package client

import (
	"context"
	"net/http"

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
