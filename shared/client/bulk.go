package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// ChangeSubscriptions makes one change to several subscriptions.
func (c Client) ChangeSubscriptions(ctx context.Context, request wire.SeveralChange) (wire.Affected, error) {
	return Call[wire.Affected](ctx, c, http.MethodPost, "/v1/subscriptions/change", request)
}

// UnsubscribeSeveral ends several subscriptions.
func (c Client) UnsubscribeSeveral(ctx context.Context, several wire.Several) (wire.Affected, error) {
	return Call[wire.Affected](ctx, c, http.MethodPost, "/v1/subscriptions/remove", several)
}
