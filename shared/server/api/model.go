package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) modelRoutes() {
	handleJSON(a, a.showModel, route{pattern: "GET /v1/model", summary: "Report on the filter"})
	handleJSON(a, a.previewBudgets, route{pattern: "GET /v1/model/preview", summary: "Preview miss budgets"})
	handleJSON(a, a.countRatings, route{pattern: "GET /v1/model/counts", summary: "Count a feature's ratings"})
	handleJSON(a, a.teach, route{pattern: "GET /v1/teach", summary: "List the alerts whose ratings would teach most"})
}

type featureQuery struct {
	Feature string `query:"feature" maxLength:"500" example:"author:ada" doc:"Without it, the totals."`
}

func (a *api) showModel(ctx context.Context, c service.Caller, _ *noInput) (wire.Model, error) {
	return a.service.Model(ctx, c.User)
}

func (a *api) previewBudgets(ctx context.Context, c service.Caller, _ *noInput) (wire.Preview, error) {
	return a.service.Preview(ctx, c.User)
}

func (a *api) countRatings(ctx context.Context, c service.Caller, in *featureQuery) (wire.Counts, error) {
	return a.service.Counts(ctx, c.User, in.Feature)
}

func (a *api) teach(ctx context.Context, c service.Caller, in *wire.TeachQuery) (wire.Teach, error) {
	return a.service.Teach(ctx, c.User, *in)
}
