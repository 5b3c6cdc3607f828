package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Rate gives an alert a thumb.
func (c Client) Rate(ctx context.Context, alert string, rating wire.NewRating) (wire.Rated, error) {
	return Call[wire.Rated](ctx, c, http.MethodPut, pathOf("/v1/alerts/%s/rating", alert), rating)
}

// WithdrawRating takes a thumb back.
func (c Client) WithdrawRating(ctx context.Context, alert string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/alerts/%s/rating", alert))
}

// Open reports that the user opened an alert.
func (c Client) Open(ctx context.Context, alert string) error {
	return c.do(ctx, http.MethodPost, pathOf("/v1/alerts/%s/open", alert))
}

// Ratings lists the user's ratings, or for the operator a team's, as the lines of a rating log.
func (c Client) Ratings(ctx context.Context, options ListOptions) ([]wire.Entry, error) {
	return listWith[wire.Entry](ctx, c, c.inTeam("/v1/ratings"), options)
}
