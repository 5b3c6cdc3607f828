package erase

import (
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
)

// secondPassDelay is longer than any step or request can run. After it, all have ended that began before a deletion.
const secondPassDelay = 10 * time.Minute

// UserJobs returns the jobs that erase a user's data. Each is there twice: to run now, and again later, to
// erase whatever work under way has added since.
func UserJobs(user domain.User, now time.Time) []domain.Job {
	atOnce := []domain.Job{{UserErasure: &domain.UserErasure{Team: user.Team, User: user.ID}}}
	for _, id := range user.Outboxes() { // a wake erases an outbox whose user is gone
		ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: id}
		atOnce = append(atOnce, domain.Job{Wake: &domain.Wake{OutboxRef: ref}})
	}
	var later []domain.Job
	for _, job := range atOnce {
		later = append(later, jobs.At(now.Add(secondPassDelay), job))
	}
	return slices.Concat(atOnce, later)
}

// TeamJobs returns the jobs that erase a deleted team's data: one to run now, and one for whatever work under way
// adds afterwards. That one waits until the second pass over the team's last user has ended too.
func TeamJobs(team string, now time.Time) []domain.Job {
	job := domain.Job{TeamErasure: &domain.TeamErasure{Team: team}}
	return []domain.Job{job, jobs.At(now.Add(2*secondPassDelay), job)}
}
