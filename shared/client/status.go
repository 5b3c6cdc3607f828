package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Status reports what fails for the user, and for the shared channels that they manage.
func (c Client) Status(ctx context.Context) (wire.Status, error) {
	return Call[wire.Status](ctx, c, http.MethodGet, "/v1/status", nil)
}
