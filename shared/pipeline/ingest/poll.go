package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/webaddr"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/source/feed"
	"feedme/shared/store/table"
)

const (
	fetchTimeout = 30 * time.Second
	// waitingTimeout bounds a fetch that a user is waiting for.
	waitingTimeout = 15 * time.Second
	day            = 24 * time.Hour
)

// Poll fetches a job's feeds side by side, so that a slow one delays no other.
func (s *Step) Poll(ctx context.Context, job domain.Job) error {
	sources, err := s.sourcesToPoll(ctx, job.Feeds)
	if err != nil {
		return err
	}
	errs := make([]error, len(sources))
	var polls sync.WaitGroup
	for i, source := range sources {
		polls.Go(func() {
			errs[i] = jobs.Recovering(func() error { return s.pollScheduled(ctx, source, job.Deferrals) })
		})
	}
	polls.Wait()

	var busy []domain.Source
	var failures []error
	for i, err := range errs {
		// A refusal needs no second try: the feed's own failure is recorded, or the feed was dropped meanwhile.
		_, refused := domain.RefusalOf(err)
		switch {
		case errors.Is(err, feed.ErrBusy):
			busy = append(busy, sources[i])
		case err != nil && !refused:
			failures = append(failures, fmt.Errorf("polling feed %s: %w", sources[i].ID, err))
		}
	}
	return errors.Join(append(failures, s.retryBusy(ctx, job, busy))...)
}

// pollScheduled polls one feed of a job. A panic counts as a failure of that feed, since its content is the likely
// cause. So the feed backs off and its followers are told, and the job's other feeds are not polled again.
func (s *Step) pollScheduled(ctx context.Context, source domain.Source, deferrals int) error {
	var err error
	panicked := jobs.Recovering(func() error {
		if source.Kind == domain.ReaderAccount {
			_, err = s.pollReader(ctx, source, deferrals, readerTimeout)
		} else {
			_, err = s.pollFeed(ctx, source, s.scheduledRequest(source), fetchTimeout)
		}
		return nil
	})
	if panicked == nil {
		return err
	}
	s.Log.Error("a poll panicked", "team", source.Team, "source", source.ID, "error", panicked)
	s.Count("polls", "failed", 1)
	return s.recordFailure(ctx, source, &feed.Error{Cause: "FeedMe failed on it; the operator's log has the cause"})
}

// sourcesToPoll returns those of the feeds that still exist and are not backing off.
func (s *Step) sourcesToPoll(ctx context.Context, feeds []domain.FeedRef) ([]domain.Source, error) {
	// A source that lags a moment costs at worst a needless fetch, since whatever changes it reads it afresh.
	found, err := s.Store.SourcesByID(ctx, table.Eventual, feeds)
	if err == nil && len(found) < len(feeds) { // some may have only just been added
		found, err = s.Store.SourcesByID(ctx, table.Strong, feeds)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %d feeds to poll: %w", len(feeds), err)
	}
	var due []domain.Source
	for _, ref := range feeds {
		source := found[ref]
		if source.Every() > 0 && !s.Now().Before(source.Poll.NotBefore) {
			due = append(due, source)
		}
	}
	return due, nil
}

// retryBusy sends a later job for the feeds whose host was busy, so that no worker waits for a host. The delay
// doubles each time. Once it nears a feed's interval, the feed is left to its next scheduled poll.
func (s *Step) retryBusy(ctx context.Context, job domain.Job, busy []domain.Source) error {
	const firstDelay, maxDeferrals = 3 * time.Second, 7
	delay := firstDelay << job.Deferrals
	later := domain.Job{Deferrals: job.Deferrals + 1}
	for _, source := range busy {
		if job.Deferrals < maxDeferrals && 2*delay < time.Duration(source.Every())*time.Minute {
			later.Feeds = append(later.Feeds, domain.FeedRef{Team: source.Team, Source: source.ID})
		}
	}
	if len(later.Feeds) == 0 {
		return nil
	}
	if job.ID != "" { // an import's first polls are filed, so that a restart does not delay them
		return s.Jobs.SubmitAfter(ctx, delay, later)
	}
	return s.Jobs.SendAfter(ctx, delay, later)
}

// scheduledRequest asks for a feed only if it has changed, except about once a day and after a failure:
// some servers answer 304 for ever.
func (s *Step) scheduledRequest(source domain.Source) feed.Request {
	request := requestFor(source)
	if source.Poll.Failures == 0 && s.Now().Sub(source.Poll.Succeeded) < day {
		request.ETag = source.Poll.ETag
		request.LastModified = source.Poll.LastModified
	}
	return request
}

func requestFor(source domain.Source) feed.Request {
	return feed.Request{URL: source.URL, Headers: source.Headers, UserAgent: source.UserAgent}
}

// Refresh fetches a whole feed now, and returns how many entries were new. If the feed cannot be read, the
// error is domain.ErrInvalid and names the cause.
func (s *Step) Refresh(ctx context.Context, source domain.Source) (int, error) {
	request := requestFor(source)
	request.Patient = true
	return s.pollFeed(ctx, source, request, waitingTimeout)
}

// Find fetches the feed that a user has described, perhaps by its site's address, and returns the feed's own
// address with it. It records nothing, and the caller must release the response. If the feed cannot be read, the
// error is domain.ErrInvalid and names the cause.
func (s *Step) Find(ctx context.Context, source domain.Source) (string, feed.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, waitingTimeout)
	defer cancel()
	request := requestFor(source)
	request.Patient = true
	address, response, err := s.Fetcher.Find(ctx, request)
	if failure, ok := errors.AsType[*feed.Error](err); ok {
		return "", feed.Response{}, unreadable(failure)
	}
	return address, response, err
}

func unreadable(failure *feed.Error) error {
	return domain.ErrInvalid.Errorf("the feed cannot be read: %s", failure.Cause)
}

// pollFeed fetches one feed, records what came of it, and returns how many entries were new.
func (s *Step) pollFeed(
	ctx context.Context, source domain.Source, request feed.Request, timeout time.Duration,
) (int, error) {
	fetching, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := s.fetch(fetching, source, request)
	if failure, ok := errors.AsType[*feed.Error](err); ok && ctx.Err() == nil {
		s.Count("polls", "failed", 1)
		return 0, cmp.Or(s.recordFailure(ctx, source, failure), unreadable(failure))
	}
	if err != nil {
		return 0, err
	}
	defer response.Release()
	s.Count("polls", "succeeded", 1)
	if response.NotModified && response.MovedTo == "" {
		return 0, nil // there is nothing to record, so the source need not be read again
	}
	return s.Ingest(ctx, Fetched{Source: source, Response: response})
}

// fetch fetches a feed, unless that would use the key of someone who no longer follows it.
func (s *Step) fetch(ctx context.Context, source domain.Source, request feed.Request) (feed.Response, error) {
	if webaddr.HasHiddenKey(source) {
		followers, err := s.Store.Followers(ctx, source.Team, source.ID)
		if err != nil {
			return feed.Response{}, fmt.Errorf("reading the followers of feed %s: %w", source.ID, err)
		}
		if !slices.ContainsFunc(followers, func(f domain.Subscription) bool { return f.URL != "" }) {
			const cause = "its address may hold the key of a teammate who no longer follows it; give it your own"
			return feed.Response{}, &feed.Error{Cause: cause, Gone: true}
		}
	}
	return s.Fetcher.Fetch(ctx, request)
}

// afterSuccess returns the source as a good poll leaves it. Unless the feed changed, that is nearly always
// the source as it was, which then need not be written.
func afterSuccess(source domain.Source, response feed.Response, changed bool, now time.Time) domain.Source {
	const maxChurn = 3
	old := source.Poll
	state := domain.PollState{
		ETag:         response.ETag,
		LastModified: response.LastModified,
		Hint:         old.Hint,
		Succeeded:    old.Succeeded,
		LastEntry:    old.LastEntry,
	}
	switch {
	case changed || old.Failures > 0 || now.Sub(old.Succeeded) >= day:
		state.Succeeded = now
		state.Hint = hintMinutes(response.Hint)
	case state.ETag == old.ETag && state.LastModified == old.LastModified:
	case old.Churn < maxChurn:
		state.Churn = old.Churn + 1
	default: // the server makes up validators for each request, and storing them would gain nothing
		state = old
	}
	source.Poll = state
	if old.Succeeded.IsZero() { // rules name a feed by its title, so the publisher cannot change it later
		source.Title = cmp.Or(response.Title, source.Title)
	}
	source.URL = cmp.Or(response.MovedTo, source.URL)
	source.Warned = nil
	return source
}

// hintMinutes follows a publisher's cache hint up to an hour; many send a day or a year by accident.
// The steps are coarse because a cache's countdown would otherwise move the feed's slot at every poll.
func hintMinutes(hint time.Duration) int {
	return int(min(hint, time.Hour).Truncate(30 * time.Minute).Minutes())
}
