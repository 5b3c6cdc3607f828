package jobs

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
)

// route returns a job's queue, and a message that says whose work it is, for the queue to share its workers by.
func route(job domain.Job) (queue.Name, queue.Message) {
	switch {
	case job.Batch != nil:
		batch := job.Batch
		return queue.Classify, queue.Message{Group: batch.Team, Lane: batch.Source, Urgent: batch.Operational}
	case job.Wake != nil:
		return queue.Deliver, queue.Message{Group: job.Wake.Team}
	case len(job.Wakes) > 0:
		urgent := slices.ContainsFunc(job.Wakes, domain.Wake.IsUrgent)
		return queue.Deliver, queue.Message{Group: job.Wakes[0].Team, Urgent: urgent}
	case job.Training != nil:
		return queue.Train, queue.Message{Group: job.Training.Team}
	default:
		return queue.Poll, queue.Message{Group: soleTeam(job.Feeds)}
	}
}

// soleTeam returns the team that all of the feeds belong to, or "" if there is no one such team.
func soleTeam(feeds []domain.FeedRef) string {
	otherTeam := func(feed domain.FeedRef) bool { return feed.Team != feeds[0].Team }
	if len(feeds) == 0 || slices.ContainsFunc(feeds, otherTeam) {
		return ""
	}
	return feeds[0].Team
}
