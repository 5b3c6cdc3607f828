package api

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

type historyQuery struct {
	wire.HistoryFilter
	wire.Paging
}

type featureQuery struct {
	Feature string `query:"feature" maxLength:"500" example:"author:ada" doc:"Without it, the totals."`
}

type rated struct {
	Status int
	Body   wire.Rated
}

func (a *api) filterRoutes() {
	s := a.service
	list(a, "GET /v1/rules", "List rules in order", func(_ context.Context, user domain.User) ([]wire.Rule, error) { return s.Rules(user), nil },
		func(r wire.Rule) string { return fmt.Sprintf("%03d", r.Position) })
	create(a, "POST /v1/rules", "Create a rule", s.CreateRule)
	change(a, "PATCH /v1/rules/{id}", "Change or move a rule", s.ChangeRule)
	act(a, "DELETE /v1/rules/{id}", "Delete a rule", s.DeleteRule)
	submit(a, route{pattern: "POST /v1/rules/try", summary: "Try a rule on the history"}, s.TryRule)
	show(a, "GET /v1/rules/suggestions", "Suggest rules", func(ctx context.Context, user domain.User) (wire.Page[wire.Suggestion], error) {
		all, err := s.Suggestions(ctx, user)
		return wire.Page[wire.Suggestion]{Items: all}, err
	})

	answer(a, route{pattern: "GET /v1/alerts", summary: "List the history"},
		func(ctx context.Context, c service.Caller, in *historyQuery) (wire.Page[domain.Item], error) {
			return s.History(ctx, c.User, in.HistoryFilter, in.Paging)
		})
	one(a, "GET /v1/alerts/{id}", "Show an alert", s.Alert)
	a.ratingRoutes()

	show(a, "GET /v1/model", "Report on the filter", s.Model)
	show(a, "GET /v1/model/preview", "Preview miss budgets", s.Preview)
	answer(a, route{pattern: "GET /v1/model/counts", summary: "Count a feature's ratings"},
		func(ctx context.Context, c service.Caller, in *featureQuery) (wire.Counts, error) {
			return s.Counts(ctx, c.User, in.Feature)
		})
}

func (a *api) ratingRoutes() {
	s := a.service
	const path = "/v1/alerts/{id}/rating"
	register(a, route{pattern: "PUT " + path, summary: "Rate an alert"},
		func(ctx context.Context, c service.Caller, in *edit[wire.NewRating]) (*rated, error) {
			result, err := s.Rate(ctx, c.User, in.ID, in.Body)
			if result.Queued {
				return &rated{http.StatusAccepted, result}, err
			}
			return &rated{http.StatusOK, result}, err
		})
	a.huma.OpenAPI().Paths[path].Put.Responses["202"] = &huma.Response{Description: "Queued", Content: content[wire.Rated](a, "application/json")}
	act(a, "DELETE "+path, "Withdraw a rating", func(ctx context.Context, user domain.User, id string) error {
		_, err := s.Rate(ctx, user, id, wire.NewRating{Rating: domain.Withdrawn})
		return err
	})
	act(a, "POST /v1/alerts/{id}/open", "Report an open", s.Open)
	answer(a, route{"GET /v1/ratings", "List ratings as log lines", either, 0},
		func(ctx context.Context, c service.Caller, in *teamPage) (wire.Page[wire.Entry], error) {
			return s.Ratings(ctx, c, in.Team, in.Paging)
		})
}
