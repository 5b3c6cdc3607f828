package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Depths counts each queue's messages, for the operator.
func (c Client) Depths(ctx context.Context) ([]wire.Depth, error) {
	return List[wire.Depth](ctx, c, "/v1/queues", 0)
}

// DeadLetters shows up to limit of the messages that kept failing, for the operator.
func (c Client) DeadLetters(ctx context.Context, queue string, limit int) ([]wire.DeadLetter, error) {
	return List[wire.DeadLetter](ctx, c, pathOf("/v1/queues/%s/dead", queue), limit)
}

// ResendDeadLetters gives a queue's dead letters new tries, for the operator.
func (c Client) ResendDeadLetters(ctx context.Context, queue string) (wire.Resent, error) {
	return Call[wire.Resent](ctx, c, http.MethodPost, pathOf("/v1/queues/%s/resend", queue), nil)
}

// Records returns a page of the stored records, secrets included, for the operator.
func (c Client) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	return Call[wire.Excerpt](ctx, c, http.MethodGet, withQuery("/v1/records", want), nil)
}

// Restore stores a page of a backup in a deployment that is not in use, for the operator.
func (c Client) Restore(ctx context.Context, page wire.BackupPage) (wire.Restored, error) {
	return Call[wire.Restored](ctx, c, http.MethodPost, "/v1/restore", page)
}
