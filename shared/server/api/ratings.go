package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) ratingRoutes() {
	handleNoContent(a, a.withdrawRating, route{
		pattern: "DELETE /v1/alerts/{id}/rating", summary: "Withdraw a rating", access: userOrGuest,
	})
	handleNoContent(a, a.reportOpen, route{
		pattern: "POST /v1/alerts/{id}/open", summary: "Report an open", access: userOrGuest,
	})
	handleJSON(a, a.listRatings, route{
		pattern: "GET /v1/ratings", summary: "List ratings as log lines", access: userOrOperator,
	})

	const ratingPath = "/v1/alerts/{id}/rating"
	register(a, a.rate, route{pattern: "PUT " + ratingPath, summary: "Rate an alert", access: userOrGuest})
	a.huma.OpenAPI().Paths[ratingPath].Put.Responses["202"] = jsonResponse[wire.Rated](a, "Queued")
}

// ratedAnswer has a status of its own, because a rating may be counted at once or queued.
type ratedAnswer struct {
	Status int
	Body   wire.Rated
}

func (a *api) rate(ctx context.Context, c auth.Caller, in *withIDAndBody[wire.NewRating]) (*ratedAnswer, error) {
	rated, err := a.service.Ratings.Rate(ctx, c.User, in.ID, in.Body)
	if rated.Queued {
		return &ratedAnswer{Status: http.StatusAccepted, Body: rated}, err
	}
	return &ratedAnswer{Status: http.StatusOK, Body: rated}, err
}

func (a *api) withdrawRating(ctx context.Context, c auth.Caller, in *withID) error {
	_, err := a.service.Ratings.Rate(ctx, c.User, in.ID, wire.NewRating{Rating: domain.Withdrawn})
	return err
}

func (a *api) reportOpen(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Ratings.Open(ctx, c.User, in.ID)
}

func (a *api) listRatings(ctx context.Context, c auth.Caller, in *teamPage) (wire.Page[wire.Entry], error) {
	return a.service.Ratings.Log(ctx, c, in.Team, in.Paging)
}
