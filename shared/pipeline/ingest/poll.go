package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/notice"
	"feedme/shared/source/feed"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

const (
	fetchTimeout = 30 * time.Second
	// waitingTimeout bounds a fetch that a user is waiting for.
	waitingTimeout = 15 * time.Second
	maxFeedBackoff = 6 * time.Hour
	maxChurn       = 3
	day            = 24 * time.Hour
)

// Poll fetches feeds side by side, so that a slow one delays no other.
func (s *Step) Poll(ctx context.Context, job domain.Job) error {
	feeds := job.Feeds
	// A source that lags a moment costs at worst a needless fetch, since whatever changes it reads it afresh.
	sources, err := s.Store.SourcesByID(ctx, table.Eventual, feeds)
	if err == nil && len(sources) < len(feeds) { // some may have only just been added
		sources, err = s.Store.SourcesByID(ctx, table.Strong, feeds)
	}
	if err != nil {
		return err
	}
	errs := make([]error, len(feeds))
	var polls sync.WaitGroup
	for i, ref := range feeds {
		if source, ok := sources[ref]; ok && source.Every() > 0 && !s.Now().Before(source.Poll.NotBefore) {
			polls.Go(func() { _, errs[i] = s.pollFeed(ctx, source, fetchTimeout) })
		}
	}
	polls.Wait()
	var busy []domain.FeedRef
	for i, err := range errs {
		if errors.Is(err, feed.ErrBusy) {
			busy = append(busy, feeds[i])
		}
		// A feed's own failure is recorded, and a feed may be dropped while it is being fetched.
		if _, refused := domain.RefusalOf(err); refused {
			errs[i] = nil
		}
	}
	return errors.Join(append(errs, s.Jobs.SendAfter(ctx, time.Minute, PollJobs(busy)...))...)
}

// Refresh polls a feed now, and returns how many entries were new. If the feed cannot be read, the
// error is domain.ErrInvalid and names the cause.
func (s *Step) Refresh(ctx context.Context, source domain.Source) (int, error) {
	return s.pollFeed(ctx, source, waitingTimeout)
}

// Find fetches the feed that a user wants to follow, given its address or its site's, and returns the feed's
// own address with it. If it cannot be read, the error is domain.ErrInvalid and names the cause.
func (s *Step) Find(ctx context.Context, request feed.Request) (string, feed.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, waitingTimeout)
	defer cancel()
	address, response, err := s.Fetcher.Find(ctx, request)
	if failure, ok := errors.AsType[*feed.Error](err); ok {
		return "", feed.Response{}, domain.ErrInvalid.Errorf("the feed cannot be read: %s", failure.Cause)
	}
	return address, response, err
}

func (s *Step) pollFeed(ctx context.Context, source domain.Source, timeout time.Duration) (int, error) {
	fetching, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := s.Fetcher.Fetch(fetching, feed.Request{URL: source.URL, Headers: source.Headers, ETag: source.Poll.ETag, LastModified: source.Poll.LastModified})
	if failure, ok := errors.AsType[*feed.Error](err); ok && ctx.Err() == nil {
		s.Count("polls", "failed", 1)
		if err := s.recordFailure(ctx, source, failure); err != nil {
			return 0, err
		}
		return 0, domain.ErrInvalid.Errorf("the feed cannot be read: %s", failure.Cause)
	}
	if err != nil {
		return 0, err
	}
	s.Count("polls", "succeeded", 1)
	if response.NotModified && s.succeeded(source, response, false).Poll == source.Poll && response.MovedTo == "" {
		return 0, nil
	}
	taken, err := s.ingest(ctx, source, response, false)
	return taken.fresh, err
}

// succeeded returns the source as a good poll leaves it. Unless the feed changed, that is nearly always
// the source as it was, which then need not be written.
func (s *Step) succeeded(source domain.Source, response feed.Response, changed bool) domain.Source {
	now, old := s.Now(), source.Poll
	state := domain.PollState{ETag: response.ETag, LastModified: response.LastModified, Hint: old.Hint, Succeeded: old.Succeeded, LastEntry: old.LastEntry}
	switch {
	case changed || old.Failures > 0 || now.Sub(old.Succeeded) >= day:
		state.Succeeded = now
		if !response.NotModified {
			state.Hint = hintMinutes(response.Hint)
		}
	case state.ETag == old.ETag && state.LastModified == old.LastModified:
	case old.Churn < maxChurn:
		state.Churn = old.Churn + 1
	default: // the server makes up validators for each request, and storing them would gain nothing
		state = old
	}
	source.Title, source.URL, source.Poll = cmp.Or(response.Title, source.Title), cmp.Or(response.MovedTo, source.URL), state
	return source
}

// hintMinutes follows a publisher's cache hint up to an hour; many send a day or a year by accident.
// The steps are coarse because a cache's countdown would otherwise move the feed's slot at every poll.
func hintMinutes(hint time.Duration) int {
	return int(min(hint, time.Hour).Truncate(30 * time.Minute).Minutes())
}

// recordFailure backs a feed off, and tells its subscribers once it has failed for a day or is gone.
func (s *Step) recordFailure(ctx context.Context, source domain.Source, failure *feed.Error) error {
	s.Log.Info("a feed failed", "team", source.Team, "source", source.ID, "cause", failure.Cause)
	return store.Retry(ctx, store.MaxTries, func() error {
		old, err := s.Store.Source(ctx, source.Team, source.ID)
		if err != nil {
			return err
		}
		now, source := s.Now(), old.Value
		state := &source.Poll
		if state.Failures++; state.Failures == 1 {
			state.FailingSince = now
		}
		state.Error, state.Gone = failure.Cause, failure.Gone
		// A short failure is tried again at the next slot; a long one after a quarter of its length. The
		// tries count too, since a laptop that is offline as it sleeps and as it wakes has seen no long failure.
		lasted := now.Sub(state.FailingSince)
		state.NotBefore = now.Add(max(min(lasted/4, time.Minute<<min(state.Failures, 10), maxFeedBackoff), failure.RetryAfter))
		failedForADay := lasted >= day && (state.Failures > 2 || source.Every() == domain.MaxInterval)

		var jobs []domain.Job
		if state.Gone && !old.Value.Poll.Gone || failedForADay && !state.Noticed {
			state.Noticed = true
			title, next := "has been failing for a day", "FeedMe keeps trying, and will tell you when it is back."
			if state.Gone {
				title, next = "is gone", "FeedMe has stopped polling it. Refresh it to try again."
			}
			if jobs, err = s.feedNotice(ctx, source, title, fmt.Sprintf("The last error: %s. %s", failure.Cause, next)); err != nil {
				return err
			}
		}
		return s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) error {
			return s.Store.CommitPoll(ctx, old, source, nil, filed)
		})
	})
}

// feedNotice prepares a notice to a feed's subscribers, and returns the job to file.
func (s *Step) feedNotice(ctx context.Context, source domain.Source, what, summary string) ([]domain.Job, error) {
	followers, err := s.Store.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return nil, err
	}
	batch, err := notice.Save(ctx, s.Store, source.Team, domain.Subscribers(followers), domain.Alert{
		ID:      domain.AlertID(s.Now(), 0, source.ID+what),
		Title:   fmt.Sprintf("The feed “%s” %s", source.Title, what),
		Summary: summary,
		URL:     s.BaseURL + "/sources",
		Private: source.Owner != "",
	})
	return []domain.Job{{Batch: &batch}}, err
}
