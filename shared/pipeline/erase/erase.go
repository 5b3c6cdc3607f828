// Package erase removes the data of a deleted user or team.
//
// Its jobs go on the train queue, because a user's ratings must be taken out of the team's counts in order with the
// team's other training.
package erase

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/train"
	"feedme/shared/store"
)

// Step does the jobs of erasure. It is safe for concurrent use.
type Step struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
	Train *train.Step
}

// Team erases a deleted team's data, a page at a time.
func (s *Step) Team(ctx context.Context, job domain.TeamErasure) error {
	return s.Jobs.InPages(ctx, domain.Job{TeamErasure: &job}, func() (bool, error) {
		return s.Store.EraseTeam(ctx, job.Team)
	})
}
