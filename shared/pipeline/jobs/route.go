package jobs

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
)

// QueueOf returns the queue that a job goes on.
func QueueOf(job domain.Job) queue.Name {
	name, _ := route(job)
	return name
}

// route returns a job's queue, and its message without the body. The message's Group is the team, by which the queue
// shares its workers fairly.
func route(job domain.Job) (queue.Name, queue.Message) {
	job = job.Current()
	switch {
	case job.Batch != nil:
		batch := job.Batch
		return queue.Classify, queue.Message{Group: batch.Team, Lane: batch.Source, Urgent: batch.Operational && !batch.Slow, Slow: batch.Slow}
	case job.Wake != nil:
		return queue.Deliver, queue.Message{Group: job.Wake.Team}
	case len(job.Wakes) > 0:
		urgent := slices.ContainsFunc(job.Wakes, domain.Wake.IsUrgent)
		return queue.Deliver, queue.Message{Group: job.Wakes[0].Team, Urgent: urgent}
	case job.Recount != nil:
		return queue.Deliver, queue.Message{Group: job.Recount.Team}
	case job.Press != nil:
		return queue.Train, queue.Message{Group: job.Press.Team}
	case job.Rating != nil:
		return queue.Train, queue.Message{Group: job.Rating.Team}
	case job.FollowUp != nil:
		return queue.Train, queue.Message{Group: job.FollowUp.Team}
	case job.Refit != nil:
		return queue.Train, queue.Message{Group: job.Refit.Team}
	case job.UserErasure != nil:
		return queue.Train, queue.Message{Group: job.UserErasure.Team}
	case job.TeamErasure != nil:
		return queue.Train, queue.Message{Group: job.TeamErasure.Team}
	case job.Migration != nil:
		// Each filing has a group of its own, so that a message which failed does not hold up the next try.
		return queue.Train, queue.Message{Group: "migration-" + job.ID}
	case job.Indexing != nil:
		return queue.Train, queue.Message{Group: job.Indexing.Team}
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
