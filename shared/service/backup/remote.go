package backup

import (
	"context"

	"github.com/cenkalti/backoff/v5"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Remote is a deployment that is reached through its API. Both of its calls are safe to repeat, so it tries a few
// times whatever the failure: one dropped request among thousands should not end the run.
type Remote struct{ Client client.Client }

// Records implements Deployment.
func (r Remote) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	return retry(ctx, func() (wire.Excerpt, error) { return r.Client.Records(ctx, want) })
}

// Restore implements Deployment.
func (r Remote) Restore(ctx context.Context, page wire.BackupPage) (wire.Restored, error) {
	return retry(ctx, func() (wire.Restored, error) { return r.Client.Restore(ctx, page) })
}

func retry[Out any](ctx context.Context, call func() (Out, error)) (Out, error) {
	return backoff.Retry(ctx, func() (Out, error) {
		out, err := call()
		if _, refused := domain.RefusalOf(err); refused {
			err = backoff.Permanent(err)
		}
		return out, err
	}, backoff.WithMaxTries(4))
}
