package ingest

import (
	"cmp"
	"context"
	"errors"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/reader"
	"feedme/shared/source/feed"
	"feedme/shared/source/greader"
)

const (
	// readerTimeout leaves a poll the time to finish a mark that is under way, and to record a failure.
	readerTimeout = 80 * time.Second
	// maxFollowUps bounds the syncs that follow an unfinished one. Together they span about one interval.
	maxFollowUps = 8
)

// pollReader syncs a user's feed reader, and records its health as it would a feed's. The argument followUps
// counts the unfinished syncs that led to this one. It returns how many entries were new.
func (s *Step) pollReader(ctx context.Context, account domain.Source, followUps int, timeout time.Duration) (int, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := s.Reader.Sync(limited, account, timeout/3)
	if failure, ok := errors.AsType[*greader.Error](err); ok && ctx.Err() == nil {
		s.Count("polls", "failed", 1)
		refusal := domain.ErrInvalid.Errorf("your reader cannot be read: %s", failure.Cause)
		return 0, cmp.Or(s.recordFailure(ctx, account, &feed.Error{Cause: failure.Cause}), refusal)
	}
	if err != nil {
		return 0, err
	}
	s.Count("polls", "succeeded", 1)

	// The sync has committed its own entries, so all that is left to record is that the reader answers.
	_, err = s.Ingest(ctx, Fetched{Source: account, Response: feed.Response{NotModified: true}})
	if errors.Is(err, domain.ErrNotFound) { // the sync has finished disconnecting it
		return result.New, nil
	}
	if err != nil || !result.Unfinished || followUps >= maxFollowUps {
		return result.New, err
	}
	again := reader.PollJob(account.Team, account.Owner)
	again.Deferrals = followUps + 1
	return result.New, s.Jobs.SubmitAfter(ctx, time.Second<<followUps, again)
}

// SyncReader syncs a user's feed reader while they wait, and returns how many entries were new. If the reader cannot
// be read, the error is domain.ErrInvalid and names the cause.
func (s *Step) SyncReader(ctx context.Context, user domain.User) (int, error) {
	account, err := s.Store.Source(ctx, user.Team, domain.ReaderSourceID(user.Team, user.ID))
	if err != nil {
		return 0, err
	}
	return s.pollReader(ctx, account.Value, 0, waitingTimeout)
}
