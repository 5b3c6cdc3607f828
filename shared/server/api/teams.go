package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) teamRoutes() {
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
}

func (a *api) listTeams(ctx context.Context, _ service.Caller, in *wire.Paging) (wire.Page[wire.Team], error) {
	all, err := a.service.Teams(ctx)
	return service.PageOf(all, *in, func(t wire.Team) string { return t.ID }), err
}

func (a *api) createTeam(ctx context.Context, _ service.Caller, in *withBody[wire.Named]) (wire.Team, error) {
	return a.service.CreateTeam(ctx, in.Body)
}

func (a *api) showTeam(ctx context.Context, c service.Caller, in *withID) (wire.Team, error) {
	return a.service.Team(ctx, c, in.ID)
}

func (a *api) changeTeam(ctx context.Context, c service.Caller, in *withIDAndBody[wire.TeamChange]) (wire.Team, error) {
	return a.service.ChangeTeam(ctx, c, in.ID, in.Body)
}

func (a *api) deleteTeam(ctx context.Context, _ service.Caller, in *withID) error {
	return a.service.DeleteTeam(ctx, in.ID)
}
