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

// ChangeSubscriptions makes one change to several subscriptions.
func (c Client) ChangeSubscriptions(ctx context.Context, request wire.SeveralChange) (wire.Affected, error) {
	return Call[wire.Affected](ctx, c, http.MethodPost, "/v1/subscriptions/change", request)
}

// UnsubscribeSeveral ends several subscriptions.
func (c Client) UnsubscribeSeveral(ctx context.Context, several wire.Several) (wire.Affected, error) {
	return Call[wire.Affected](ctx, c, http.MethodPost, "/v1/subscriptions/remove", several)
}

// Sources lists what the team shares, and the user's own private feeds.
func (c Client) Sources(ctx context.Context) ([]wire.Source, error) {
	return List[wire.Source](ctx, c, "/v1/sources", 0)
}

// JoinShared subscribes to every feed that the team shares.
func (c Client) JoinShared(ctx context.Context) (wire.Imported, error) {
	return Call[wire.Imported](ctx, c, http.MethodPost, "/v1/sources/join", nil)
}

// ImportOPML subscribes to the feeds of an OPML file.
func (c Client) ImportOPML(ctx context.Context, file []byte) (wire.Imported, error) {
	return Call[wire.Imported](ctx, c, http.MethodPost, "/v1/opml", file)
}

// ExportOPML returns the user's feeds as an OPML file.
func (c Client) ExportOPML(ctx context.Context) ([]byte, error) {
	return c.Raw(ctx, http.MethodGet, "/v1/opml", nil)
}
