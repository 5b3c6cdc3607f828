package client

import (
	"context"
	"net/http"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Examples lists the user's examples, newest first.
func (c Client) Examples(ctx context.Context) ([]domain.Example, error) {
	all, err := List[domain.Example](ctx, c, "/v1/examples/export", 0)
	slices.SortFunc(all, domain.NewestFirst)
	return all, err
}

// AddExamples adds the examples in a file.
func (c Client) AddExamples(ctx context.Context, file []byte) (wire.ExamplesAdded, error) {
	return Call[wire.ExamplesAdded](ctx, c, http.MethodPost, "/v1/examples", file)
}

// DeleteExample removes an example.
func (c Client) DeleteExample(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/examples/%s", id))
}

// DeleteExamples removes all of the user's examples.
func (c Client) DeleteExamples(ctx context.Context) error {
	return c.do(ctx, http.MethodDelete, "/v1/examples")
}
