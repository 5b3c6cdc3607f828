package client

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Story lists the tellings of an alert's story, beginning with the first.
func (c Client) Story(ctx context.Context, alert string) ([]domain.Item, error) {
	page, err := Call[wire.Page[domain.Item]](ctx, c, http.MethodGet, pathOf("/v1/alerts/%s/story", alert), nil)
	return page.Items, err
}

// Unfold takes an alert out of its story, and has it sent.
func (c Client) Unfold(ctx context.Context, alert string) (domain.Item, error) {
	return Call[domain.Item](ctx, c, http.MethodDelete, pathOf("/v1/alerts/%s/story", alert), nil)
}
