// Package upgrade does the jobs that bring an older release's data up to date.
package upgrade

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step does the jobs of an upgrade. It is safe for concurrent use.
type Step struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
}

// Index adds a user's history of format 1 to the indexes.
func (s *Step) Index(ctx context.Context, job domain.Indexing) error {
	return s.Jobs.InPages(ctx, domain.Job{Indexing: &job}, func() (bool, error) {
		return s.Store.IndexHistory(ctx, job.Team, job.User)
	})
}
