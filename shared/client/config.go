package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Config returns the user's set-up, with a variable in place of each secret.
func (c Client) Config(ctx context.Context) (wire.Config, error) {
	return Call[wire.Config](ctx, c, http.MethodGet, "/v1/config", nil)
}

// Apply makes some of the changes that a configuration calls for. Call it again with the answer's Next as the
// cursor until there is none. If the configuration has mistakes, the error is a *wire.Problem that lists them.
func (c Client) Apply(ctx context.Context, request wire.Apply) (wire.Applied, error) {
	return Call[wire.Applied](ctx, c, http.MethodPost, "/v1/config/apply", request)
}
