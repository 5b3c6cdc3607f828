package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/notice"
	"feedme/shared/source/feed"
	"feedme/shared/store"
)

const maxFeedBackoff = 6 * time.Hour

// recordFailure backs a feed off. It tells each subscriber once the feed is gone, or has failed for longer than
// they asked to wait.
func (s *Step) recordFailure(ctx context.Context, polled domain.Source, failure *feed.Error) error {
	s.Log.Info("a feed failed", "team", polled.Team, "source", polled.ID, "cause", failure.Cause)
	return store.Retry(ctx, store.MaxTries, func() error {
		old, source, err := s.readCurrent(ctx, Fetched{Source: polled})
		if err != nil {
			return err
		}
		source.Poll = afterFailure(source.Poll, failure, s.Now())
		jobs, err := s.warn(ctx, &source, old.Value.Poll.Gone)
		if err != nil {
			return err
		}
		return s.commit(ctx, jobs, store.SourceUpdate{Old: old, Source: source})
	})
}

// afterFailure returns the state that a failed poll leaves.
func afterFailure(state domain.PollState, failure *feed.Error, now time.Time) domain.PollState {
	if state.Failures == 0 {
		state.FailingSince = now
	}
	state.Failures++
	state.Error = failure.Cause
	state.Gone = failure.Gone
	// The backoff is a quarter of the time that the feed has failed for. The number of tries limits it too: a laptop
	// that failed once as it fell asleep, and once as it woke, has not seen a failure that lasted all night.
	lasted := now.Sub(state.FailingSince)
	backoff := min(lasted/4, time.Minute<<min(state.Failures, 10), maxFeedBackoff)
	state.NotBefore = now.Add(max(backoff, failure.RetryAfter))
	return state
}

// warn returns the notices that a failing feed's subscribers are due, and notes on the source who has been told.
func (s *Step) warn(ctx context.Context, source *domain.Source, wasGone bool) ([]domain.Job, error) {
	hasGone := source.Poll.Gone && !wasGone
	if !hasGone && (source.Poll.Noticed || source.Poll.Failures < 2) {
		return nil, nil
	}
	followers, err := s.Store.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of feed %s: %w", source.ID, err)
	}
	lastError := fmt.Sprintf("The last error: %s. ", source.Poll.Error)
	if hasGone {
		source.Poll.Noticed = true
		return s.feedNotice(ctx, *source, domain.Subscribers(followers), "is gone",
			lastError+"FeedMe has stopped polling it. Refresh it to try again, or change its address.")
	}

	lasted := s.Now().Sub(source.Poll.FailingSince)
	var due []string
	for _, follower := range followers {
		patience := cmp.Or(follower.WarnAfter, domain.DefaultWarnAfter)
		// Two failures far apart may only mean that a laptop slept in between, so a third is awaited. That is not so
		// for a feed whose polls are too rare to fit three into the time.
		sure := source.Poll.Failures > 2 || 2*source.Every() > patience
		if sure && lasted >= time.Duration(patience)*time.Minute && !slices.Contains(source.Warned, follower.User) {
			due = append(due, follower.User)
		}
	}
	source.Warned = slices.Concat(source.Warned, due)
	return s.feedNotice(ctx, *source, due, "has been failing for "+roughly(lasted),
		lastError+"FeedMe keeps trying, and will tell you when it is back.")
}

// roughly rounds a length of time down to its largest unit.
func roughly(d time.Duration) string {
	switch {
	case d >= 2*day:
		return text.Plural(int(d/day), "day")
	case d >= day:
		return "a day"
	case d >= time.Hour:
		return text.Plural(int(d/time.Hour), "hour")
	}
	return text.Plural(int(d/time.Minute), "minute")
}

// recoveryNotice tells those who heard of a feed's failure that it is over.
func (s *Step) recoveryNotice(ctx context.Context, failed domain.Source) ([]domain.Job, error) {
	if !failed.Poll.Noticed && len(failed.Warned) == 0 {
		return nil, nil
	}
	followers, err := s.Store.Followers(ctx, failed.Team, failed.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of feed %s: %w", failed.ID, err)
	}
	told := slices.DeleteFunc(domain.Subscribers(followers), func(user string) bool {
		return !failed.Poll.Noticed && !slices.Contains(failed.Warned, user)
	})
	return s.feedNotice(ctx, failed, told, "is back",
		"FeedMe can read it again, and has caught up with the entries that it lists.")
}

// Notify sends users a notice about a feed. The argument what ends the notice's title, so "is back" gives "The feed
// “News” is back".
func (s *Step) Notify(ctx context.Context, source domain.Source, users []string, what, summary string) error {
	jobs, err := s.feedNotice(ctx, source, users, what, summary)
	if err != nil || len(jobs) == 0 {
		return err
	}
	return s.Jobs.Submit(ctx, jobs...)
}

// feedNotice stores a notice about a feed, and returns the jobs to file. Without users it does neither.
func (s *Step) feedNotice(
	ctx context.Context, source domain.Source, users []string, what, summary string,
) ([]domain.Job, error) {
	subject := "The feed"
	if source.Kind == domain.ReaderAccount {
		subject = "Your reader"
	}
	return notice.SaveAbout(ctx, s.Store, source, users, func(name string) domain.Alert {
		return domain.Alert{
			ID:      domain.AlertID(s.Now(), 0, source.ID+name+what),
			Title:   fmt.Sprintf("%s “%s” %s", subject, name, what),
			Summary: summary,
			URL:     s.BaseURL + "/sources",
		}
	})
}
