package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
)

// Schedule sends the feeds that are due to be polled. It covers every minute since the last run, so that
// feeds are polled when a machine wakes.
func (s *Step) Schedule(ctx context.Context) error {
	minute := s.Now().Unix() / 60
	last, err := s.Store.Scheduled(ctx)
	if err != nil {
		return fmt.Errorf("reading when feeds were last scheduled: %w", err)
	}
	last = max(last, s.idleMinute.Load())
	if last == minute {
		return nil
	}
	if last > minute { // the clock was set back
		last = minute - 1
	}
	due, err := s.Store.DueFeeds(ctx, last, minute)
	if err != nil {
		return fmt.Errorf("listing the feeds that are due: %w", err)
	}
	if len(due) == 0 {
		// That is not worth a write. Another process would only look at the same empty minutes again.
		s.idleMinute.Store(minute)
		return nil
	}
	if err := s.Jobs.Send(ctx, pollJobs(due)...); err != nil {
		return err
	}
	s.idleMinute.Store(0)
	return s.Store.SetScheduled(ctx, minute)
}

const feedsPerMessage = 64

// pollJobs groups feeds into jobs, since a message and an invocation for each would cost most of the bill.
// The queue shares work fairly by team, so a team that can fill a job gets its own. The rest share jobs.
func pollJobs(feeds []domain.FeedRef) []domain.Job {
	byTeam := map[string][]domain.FeedRef{}
	for _, ref := range feeds {
		byTeam[ref.Team] = append(byTeam[ref.Team], ref)
	}
	var groups [][]domain.FeedRef
	var rest []domain.FeedRef
	for _, team := range slices.Sorted(maps.Keys(byTeam)) {
		if len(byTeam[team]) >= feedsPerMessage {
			groups = append(groups, byTeam[team])
		} else {
			rest = append(rest, byTeam[team]...)
		}
	}
	var jobs []domain.Job
	for _, group := range append(groups, rest) {
		for part := range slices.Chunk(group, feedsPerMessage) {
			jobs = append(jobs, domain.Job{Feeds: part})
		}
	}
	return jobs
}
