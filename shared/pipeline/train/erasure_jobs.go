package train

import (
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
)

// stragglersEnd is when no step or request can still be running that began before a user was deleted.
const stragglersEnd = 10 * time.Minute

// ErasureJobs returns the jobs that erase a user's data. Each is there twice: to run now, and again later, to
// erase whatever work under way has added since.
func (s *Step) ErasureJobs(user domain.User) []domain.Job {
	now := []domain.Job{{Training: &domain.Training{Team: user.Team, User: user.ID, Forget: true}}}
	for _, d := range user.Destinations { // a wake erases an outbox whose destination is gone
		ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: d.ID}
		now = append(now, domain.Job{Wake: &domain.Wake{OutboxRef: ref}})
	}
	var later []domain.Job
	for _, job := range now {
		later = append(later, jobs.At(s.Now().Add(stragglersEnd), job))
	}
	return slices.Concat(now, later)
}

// TeamErasureJobs returns the jobs that erase a deleted team's data: one to run now, and one for whatever is
// added by work under way, of which the erasure of its last user ends latest.
func (s *Step) TeamErasureJobs(team string) []domain.Job {
	job := domain.Job{Training: &domain.Training{Team: team, ForgetTeam: true}}
	return []domain.Job{job, jobs.At(s.Now().Add(2*stragglersEnd), job)}
}
