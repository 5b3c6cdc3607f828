package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Records returns a page of the stored records, secrets included, for the operator.
func (c Client) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	return Call[wire.Excerpt](ctx, c, http.MethodGet, withQuery("/v1/records", want), nil)
}

// Restore stores a page of a backup in a deployment that is not in use, for the operator.
func (c Client) Restore(ctx context.Context, page wire.BackupPage) (wire.Restored, error) {
	return Call[wire.Restored](ctx, c, http.MethodPost, "/v1/restore", page)
}
