// Package upgrade does the jobs that bring an older release's data up to date.
package upgrade

import (
	"context"
	"log/slog"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step does the jobs of an upgrade. It is safe for concurrent use.
type Step struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
	Log   *slog.Logger
}

// Migrate runs the store's migration. The other steps wait until it has ended.
func (s *Step) Migrate(ctx context.Context, job domain.Migration) error {
	return s.Jobs.InPages(ctx, domain.Job{Migration: &job}, func() (bool, error) {
		done, err := s.Store.Migrate(ctx)
		if err == nil {
			s.Log.Info("migrating the data", "from", job.From, "to", store.FormatVersion, "done", done)
		}
		return done, err
	})
}

// Index adds a user's history of format 1 to the indexes.
func (s *Step) Index(ctx context.Context, job domain.Indexing) error {
	return s.Jobs.InPages(ctx, domain.Job{Indexing: &job}, func() (bool, error) {
		return s.Store.IndexHistory(ctx, job.Team, job.User)
	})
}
