package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Lists returns the user's lists of words, without their items.
func (c Client) Lists(ctx context.Context) ([]wire.List, error) {
	return List[wire.List](ctx, c, "/v1/lists", 0)
}

// WordList returns one list with its items.
func (c Client) WordList(ctx context.Context, name string) (wire.List, error) {
	return Call[wire.List](ctx, c, http.MethodGet, pathOf("/v1/lists/%s", name), nil)
}

// PutList makes a list, or replaces its items.
func (c Client) PutList(ctx context.Context, name string, items []string) (wire.List, error) {
	request := wire.ListItems{Items: append([]string{}, items...)}
	return Call[wire.List](ctx, c, http.MethodPut, pathOf("/v1/lists/%s", name), request)
}

// DeleteList removes a list that no rule reads.
func (c Client) DeleteList(ctx context.Context, name string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/lists/%s", name))
}
