package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// A waiting user sits through this many conflicts, or this long, before the train step takes the rating over.
const (
	ratingTries = 5
	ratingWait  = 10 * time.Second
)

// Rate records a user's thumb, and reports whether it had to be queued. Either way it will count.
func (s *Step) Rate(ctx context.Context, user domain.User, request domain.ThumbRequest) (queued bool, err error) {
	request.At = s.stamp()
	request.Voter = user.Voter(request.Alert)
	migrated, err := s.Store.Migrated(ctx)
	if err != nil {
		return false, err
	}
	if !migrated {
		return s.queueUntilMigrated(ctx, user, request)
	}

	waiting, stop := context.WithTimeout(ctx, ratingWait)
	defer stop()
	err = store.Retry(waiting, ratingTries, func() error {
		change, err := s.prepare(waiting, user.Team, user.ID, request)
		if err != nil || change == nil {
			return err
		}
		followUp := domain.Job{FollowUp: change.followUp()}
		return s.Jobs.Commit(waiting, []domain.Job{followUp}, func(filed []domain.Job) error {
			return s.Store.SaveRating(waiting, change.old, change.rating, change.tallies, filed...)
		})
	})
	if !store.Conflicted(err) && !errors.Is(err, context.DeadlineExceeded) {
		return false, err
	}

	// If it was written after all, the repeat changes no thumb.
	return s.queue(ctx, domain.Job{Rating: &domain.QueuedRating{Team: user.Team, User: user.ID, Request: request}})
}

// queueUntilMigrated queues a rating in the format that every release reads, since the deployment may yet be
// rolled back.
func (s *Step) queueUntilMigrated(ctx context.Context, user domain.User, request domain.ThumbRequest) (bool, error) {
	change, err := s.prepare(ctx, user.Team, user.ID, request) // which refuses an alert that the user does not have
	if err != nil || change == nil {
		return false, err
	}
	return s.queue(ctx, domain.Job{Training: &domain.Training{Team: user.Team, User: user.ID, Thumb: &request}})
}

func (s *Step) queue(ctx context.Context, rating domain.Job) (queued bool, err error) {
	err = s.Jobs.Commit(ctx, []domain.Job{rating}, func(filed []domain.Job) error {
		return s.Store.FileJobs(ctx, filed...)
	})
	if err != nil {
		return false, fmt.Errorf("queueing a rating: %w", err)
	}
	return true, nil
}

// RecordQueued records a rating that Rate queued, and follows it up.
func (s *Step) RecordQueued(ctx context.Context, job domain.QueuedRating) error {
	followUp, err := s.Record(ctx, job)
	if errors.Is(err, errTooManyVoters) {
		return nil // the last places went while it waited, and no later try can change that
	}
	if err != nil {
		return trainingError(job.Team, job.User, fmt.Errorf("recording a queued rating: %w", err))
	}
	return s.FollowUp(ctx, followUp)
}

// Record records a rating for which nobody waits, and returns the job that is to follow it.
func (s *Step) Record(ctx context.Context, job domain.QueuedRating) (domain.FollowUp, error) {
	// A repeat of this job finds the rating written, and must still follow it up.
	followUp := domain.FollowUp{
		Team:  job.Team,
		User:  job.User,
		Alert: job.Request.Alert,
		Liked: job.Request.Thumb == domain.Up,
	}
	err := store.Retry(ctx, store.MaxTries, func() error {
		change, err := s.prepare(ctx, job.Team, job.User, job.Request)
		if err != nil {
			return err
		}
		if change == nil {
			written, err := s.Store.Rater(ctx, job.Team, job.User, job.Request.Alert)
			followUp.ReaderEntry = written.Rating.Value.Alert.ReaderEntry
			return err
		}
		followUp = *change.followUp()
		return s.Store.SaveRating(ctx, change.old, change.rating, change.tallies)
	})
	return followUp, err
}

// stamp returns the time, made later than any that it returned before.
func (s *Step) stamp() time.Time {
	for {
		last := s.lastStamp.Load()
		next := max(s.Now().UnixNano(), last+1)
		if s.lastStamp.CompareAndSwap(last, next) {
			return time.Unix(0, next).UTC()
		}
	}
}

// ratingChange is a rating's transaction, ready to be tried.
type ratingChange struct {
	old     store.Rater
	rating  domain.Rating
	tallies domain.Tallies
}

func (c *ratingChange) followUp() *domain.FollowUp {
	return &domain.FollowUp{
		Team:  c.old.User.Value.Team,
		User:  c.rating.User,
		Alert: c.rating.Alert.ID,
		Liked: c.rating.Thumb == domain.Up,

		ReaderEntry: c.rating.Alert.ReaderEntry,
	}
}

// prepare works out a request's transaction from what is stored now. It returns nil if there is nothing to write.
func (s *Step) prepare(ctx context.Context, team, user string, request domain.ThumbRequest) (*ratingChange, error) {
	old, err := s.Store.Rater(ctx, team, user, request.Alert)
	if err != nil {
		return nil, err
	}
	if request.IfUnrated {
		var unrated bool
		request, unrated = ifUnrated(request, old.Rating.Value, old.User.Value)
		if !unrated {
			return nil, nil
		}
	}
	var previous *domain.Rating
	if old.Rating.Exists() {
		previous = &old.Rating.Value
	}
	var votes domain.Votes
	if isVote(request, old.Rating.Value) {
		votes, err = withVote(old.Rating.Value, request)
		if err != nil || votes == nil {
			return nil, err
		}
		request = asOutcome(request, votes.Outcome(old.User.Value), old.Rating.Value)
	}
	vote, counts := voteOf(user, request, previous)
	if !counts {
		return nil, nil
	}
	if previous == nil {
		if err := s.loadRated(ctx, old.User.Value, request.Alert, &vote); err != nil {
			return nil, err
		}
	}
	if vote.Alert.Source == domain.NoticeSource {
		return nil, nil // a notice says nothing about anyone's taste
	}

	sub, err := s.Store.Subscription(ctx, team, user, vote.Alert.Source)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return nil, fmt.Errorf("reading the subscription of rated alert %s: %w", request.Alert, err)
	}
	vote.Topics = sub.Topics
	// Tallies that lag a moment only change the size of a step. But a previous rating is taken out of them, so it
	// must be in them.
	consistency := table.Eventual
	if previous != nil {
		consistency = table.Strong
	}
	tallies, err := s.Store.Tallies(ctx, team, consistency, vote.TallyNames())
	if err != nil {
		return nil, fmt.Errorf("reading the tallies of rated alert %s: %w", request.Alert, err)
	}
	rating := vote.Rating(tallies)
	if votes != nil {
		rating.Votes = votes
	}
	return &ratingChange{old: old, rating: rating, tallies: tally.Change(previous, rating)}, nil
}

// voteOf says what a request does to the previous rating, which may be nil, and whether it does anything.
func voteOf(user string, request domain.ThumbRequest, previous *domain.Rating) (filter.Vote, bool) {
	vote := filter.Vote{
		User:     user,
		Thumb:    request.Thumb,
		Implicit: request.Implicit,
		Feedback: request.Feedback,
		At:       request.At,
		Previous: previous,
	}
	if previous != nil {
		vote.Alert = previous.Alert
	}
	if request.Spent == 0 {
		return vote, previous == nil || replaces(request, *previous)
	}

	if previous != nil {
		// Time on the page leaves the thumb as it is, and its time too: a later time would void a thumb that was
		// given in between and is still on its way.
		vote.Thumb = previous.Thumb
		vote.Implicit = previous.Implicit
		vote.Feedback = previous.Feedback
		vote.At = previous.At
	}
	vote.Feedback = withTimeOnPage(vote.Feedback, request.Spent)
	return vote, vote.Thumb != domain.Withdrawn
}

// replaces reports whether a request takes the place of a rating. Even a repeat does, for its time: an older
// request for the opposite may still be in the queue.
func replaces(request domain.ThumbRequest, previous domain.Rating) bool {
	if request.Implicit != previous.Implicit {
		return previous.Implicit // an open never overrides a thumb, nor its withdrawal, and a thumb always an open
	}
	return request.At.After(previous.At)
}

func withTimeOnPage(feedback domain.Feedback, spent time.Duration) domain.Feedback {
	values := map[string]float64{}
	maps.Copy(values, feedback.Values)
	values[domain.TimeOnPage] += float64(spent.Milliseconds())
	feedback.Values = values
	return feedback
}

// loadRated gives a first rating its alert and the evidence as it stood.
func (s *Step) loadRated(ctx context.Context, user domain.User, id string, vote *filter.Vote) error {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil {
		return err
	}
	vote.Alert = alert
	vote.Decision = &decision
	vote.InCheckIn, err = s.wasInCheckIn(ctx, user, decision)
	if err != nil {
		return err
	}
	readings, err := s.Store.Readings(ctx, user.Team, []string{id})
	if err != nil {
		return fmt.Errorf("reading what the filter made of alert %s: %w", id, err)
	}
	if reading, ok := readings[id]; ok {
		vote.Reading = &reading
	}
	return nil
}
