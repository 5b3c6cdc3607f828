package client

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// History lists the user's alerts that match a filter.
func (c Client) History(ctx context.Context, filter wire.HistoryFilter, options ListOptions) ([]domain.Item, error) {
	return listWith[domain.Item](ctx, c, withQuery("/v1/alerts", filter), options)
}

// Alert returns one item of the history.
func (c Client) Alert(ctx context.Context, id string) (domain.Item, error) {
	return Call[domain.Item](ctx, c, http.MethodGet, pathOf("/v1/alerts/%s", id), nil)
}
