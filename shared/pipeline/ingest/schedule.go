package ingest

import (
	"context"
	"slices"

	"feedme/shared/domain"
)

const feedsPerMessage = 16

// Schedule sends the feeds that are due to be polled. It covers every minute since the last run, so that
// feeds are polled when a machine wakes.
func (s *Step) Schedule(ctx context.Context) error {
	minute := s.Now().Unix() / 60
	last, err := s.Store.Scheduled(ctx)
	if err != nil || last == minute {
		return err
	}
	if last > minute { // the clock was set back
		last = minute - 1
	}
	due, err := s.Store.DueFeeds(ctx, last, minute)
	if err != nil {
		return err
	}
	if err := s.Jobs.Send(ctx, PollJobs(due)...); err != nil {
		return err
	}
	return s.Store.SetScheduled(ctx, minute)
}

// PollJobs groups feeds into jobs, since a message and an invocation for each would cost most of the bill.
func PollJobs(feeds []domain.FeedRef) []domain.Job {
	var jobs []domain.Job
	for group := range slices.Chunk(feeds, feedsPerMessage) {
		jobs = append(jobs, domain.Job{Feeds: group})
	}
	return jobs
}
