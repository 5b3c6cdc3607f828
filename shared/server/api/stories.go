package api

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) storyRoutes() {
	handleJSON(a, a.listTellings, route{
		pattern: "GET /v1/alerts/{id}/story", summary: "List the tellings of an alert's story",
	})
	handleJSON(a, a.unfold, route{
		pattern: "DELETE /v1/alerts/{id}/story", summary: "Take an alert out of its story, and send it",
	})
}

func (a *api) listTellings(ctx context.Context, c auth.Caller, in *withID) (wire.Page[domain.Item], error) {
	tellings, err := a.service.History.Story(ctx, c.User, in.ID)
	return wire.Page[domain.Item]{Items: tellings}, err
}

func (a *api) unfold(ctx context.Context, c auth.Caller, in *withID) (domain.Item, error) {
	return a.service.History.Unfold(ctx, c.User, in.ID)
}
