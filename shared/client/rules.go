package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Rules lists the user's rules, in order.
func (c Client) Rules(ctx context.Context) ([]wire.Rule, error) {
	return List[wire.Rule](ctx, c, "/v1/rules", 0)
}

// CreateRule adds a rule.
func (c Client) CreateRule(ctx context.Context, request wire.RuleChange) (wire.Rule, error) {
	return Call[wire.Rule](ctx, c, http.MethodPost, "/v1/rules", request)
}

// ChangeRule changes a rule or moves it.
func (c Client) ChangeRule(ctx context.Context, id string, change wire.RuleChange) (wire.Rule, error) {
	return Call[wire.Rule](ctx, c, http.MethodPatch, pathOf("/v1/rules/%s", id), change)
}

// DeleteRule removes a rule.
func (c Client) DeleteRule(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/rules/%s", id))
}

// TryRule tries a rule on the history, without saving it.
func (c Client) TryRule(ctx context.Context, request wire.RuleTrial) (wire.Trial, error) {
	return Call[wire.Trial](ctx, c, http.MethodPost, "/v1/rules/try", request)
}

// Suggestions lists the rules that the user's ratings call for.
func (c Client) Suggestions(ctx context.Context) ([]wire.Suggestion, error) {
	return List[wire.Suggestion](ctx, c, "/v1/rules/suggestions", 0)
}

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

// ChangeList adds items to a list or takes them out, without undoing what others change at the same time.
func (c Client) ChangeList(ctx context.Context, name string, change wire.ListChange) (wire.List, error) {
	return Call[wire.List](ctx, c, http.MethodPatch, pathOf("/v1/lists/%s", name), change)
}

// DeleteList removes a list that no rule reads.
func (c Client) DeleteList(ctx context.Context, name string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/lists/%s", name))
}
