package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Subscriptions lists the user's subscriptions.
func (c Client) Subscriptions(ctx context.Context) ([]wire.Subscription, error) {
	return List[wire.Subscription](ctx, c, "/v1/subscriptions", 0)
}

// Subscription returns one subscription.
func (c Client) Subscription(ctx context.Context, id string) (wire.Subscription, error) {
	return Call[wire.Subscription](ctx, c, http.MethodGet, pathOf("/v1/subscriptions/%s", id), nil)
}

// Subscribe follows a feed, or one of the team's sources.
func (c Client) Subscribe(ctx context.Context, request wire.NewSubscription) (wire.Subscription, error) {
	return Call[wire.Subscription](ctx, c, http.MethodPost, "/v1/subscriptions", request)
}

// ChangeSubscription changes a subscription.
func (c Client) ChangeSubscription(
	ctx context.Context, id string, change wire.SubscriptionChange,
) (wire.Subscription, error) {
	return Call[wire.Subscription](ctx, c, http.MethodPatch, pathOf("/v1/subscriptions/%s", id), change)
}

// Unsubscribe ends a subscription.
func (c Client) Unsubscribe(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/subscriptions/%s", id))
}

// Refresh polls a subscription's feed now.
func (c Client) Refresh(ctx context.Context, id string) (wire.Refreshed, error) {
	return Call[wire.Refreshed](ctx, c, http.MethodPost, pathOf("/v1/subscriptions/%s/refresh", id), nil)
}
