package train

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// TeamErasureJobs returns the jobs that erase a deleted team's data: one to run now, and one for whatever is
// added by work under way, of which the erasure of its last user ends latest.
func (s *Step) TeamErasureJobs(team string) []domain.Job {
	job := domain.Job{Training: &domain.Training{Team: team, ForgetTeam: true}}
	return []domain.Job{job, jobs.At(s.Now().Add(2*stragglersEnd), job)}
}

func (s *Step) forgetTeam(ctx context.Context, job domain.Training) error {
	return s.inPieces(ctx, job, func() (bool, error) { return s.Store.EraseTeam(ctx, job.Team) })
}

// inPieces calls piece until it is done. What one run has no time for is filed for the next.
func (s *Step) inPieces(ctx context.Context, job domain.Training, piece func() (done bool, err error)) error {
	stop := s.Now().Add(runTime)
	for s.Now().Before(stop) {
		done, err := piece()
		if done || err != nil {
			return err
		}
	}
	return s.Store.FileJobs(ctx, domain.Job{ID: store.JobID(s.Now()), Training: &job})
}
