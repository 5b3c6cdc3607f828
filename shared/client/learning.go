package client

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Model reports on the user's filter.
func (c Client) Model(ctx context.Context) (wire.Model, error) {
	return Call[wire.Model](ctx, c, http.MethodGet, "/v1/model", nil)
}

// Preview shows what each miss budget would have held.
func (c Client) Preview(ctx context.Context) (wire.Preview, error) {
	return Call[wire.Preview](ctx, c, http.MethodGet, "/v1/model/preview", nil)
}

// Counts returns the ratings of a feature such as "author:ada", or with none the totals.
func (c Client) Counts(ctx context.Context, feature string) (wire.Counts, error) {
	return Call[wire.Counts](ctx, c, http.MethodGet, "/v1/model/counts?feature="+url.QueryEscape(feature), nil)
}

// Teach lists the alerts whose ratings would teach the filter most, and says what it would now hold.
func (c Client) Teach(ctx context.Context, query wire.TeachQuery) (wire.Teach, error) {
	return Call[wire.Teach](ctx, c, http.MethodGet, withQuery("/v1/teach", query), nil)
}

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
