package backup

import (
	"context"
	"net/http"
	"net/url"

	"github.com/cenkalti/backoff/v5"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Remote is a deployment that is reached through its API.
type Remote struct{ client.Client }

// Records implements Deployment.
func (r Remote) Records(ctx context.Context, want store.Selection) (store.Excerpt, error) {
	query := url.Values{"part": {string(want.Part)}, "partition": {want.Partition}, "cursor": {want.Cursor}}
	return call[store.Excerpt](ctx, r, http.MethodGet, "/v1/records?"+query.Encode(), nil)
}

// Restore implements Deployment.
func (r Remote) Restore(ctx context.Context, page store.BackupPage) (wire.Restored, error) {
	return call[wire.Restored](ctx, r, http.MethodPost, "/v1/restore", page)
}

// call tries a few times, since one throttled request among thousands should not end the run.
func call[Out any](ctx context.Context, r Remote, method, path string, in any) (Out, error) {
	return backoff.Retry(ctx, func() (Out, error) {
		out, err := client.Call[Out](ctx, r.Client, method, path, in)
		if _, refused := domain.RefusalOf(err); refused {
			err = backoff.Permanent(err)
		}
		return out, err
	}, backoff.WithMaxTries(4))
}
