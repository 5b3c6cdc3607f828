package train

import (
	"context"
	"errors"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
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
	job := domain.Training{Team: user.Team, User: user.ID, Rated: request.Alert}
	changed := false
	waiting, stop := context.WithTimeout(ctx, ratingWait)
	defer stop()
	err = store.Retry(waiting, ratingTries, func() (err error) {
		changed, err = s.record(waiting, user.Team, user.ID, request)
		return err
	})
	switch {
	case store.Conflicted(err) || errors.Is(err, context.DeadlineExceeded): // if it was written after all, the repeat changes nothing
		job.Thumb = &request
		err = s.Jobs.Commit(ctx, []domain.Job{{Training: &job}}, func(filed []domain.Job) error {
			return s.Store.FileJobs(ctx, filed...)
		})
		return err == nil, err
	case err != nil || !changed && request.Implicit:
		return false, err
	case request.Thumb == domain.Up:
		job.Liked = request.Alert
	}
	// A repeat asks for training too, since it may be the retry of a request that failed just here.
	return false, s.Jobs.Send(ctx, domain.Job{Training: &job})
}

// stamp returns the time, made later than any that it returned before.
func (s *Step) stamp() time.Time {
	for {
		last := s.lastStamp.Load()
		if next := max(s.Now().UnixNano(), last+1); s.lastStamp.CompareAndSwap(last, next) {
			return time.Unix(0, next).UTC()
		}
	}
}

// record makes one attempt at a rating's transaction, and reports whether the rating was written.
func (s *Step) record(ctx context.Context, team, user string, request domain.ThumbRequest) (bool, error) {
	old, err := s.Store.Rater(ctx, team, user, request.Alert)
	if err != nil {
		return false, err
	}
	thumb := filter.Thumb{User: user, Thumb: request.Thumb, Implicit: request.Implicit, Feedback: request.Feedback, At: request.At}
	if previous := old.Rating.Value; old.Rating.Exists() {
		// Opening never overrides a thumb, nor its withdrawal. Even a repeat is written, for its time:
		// an older request for the opposite may still be in the queue.
		if !request.At.After(previous.At) && (request.Implicit || !previous.Implicit) || request.Implicit && !previous.Implicit {
			return false, nil
		}
		thumb.Previous, thumb.Alert = &previous, previous.Alert
	} else if err := s.loadRated(ctx, old.User.Value, request.Alert, &thumb); err != nil {
		return false, err
	}
	if thumb.Alert.Source == domain.NoticeSource {
		return false, nil // a notice says nothing about anyone's taste
	}
	sub, err := s.Store.Subscription(ctx, team, user, thumb.Alert.Source)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return false, err
	}
	thumb.Topics = sub.Topics
	tallies, err := s.Store.Tallies(ctx, team, table.Strong, thumb.Names())
	if err != nil {
		return false, err
	}
	rating := thumb.Rating(tallies)
	return true, s.Store.SaveRating(ctx, old, rating, filter.Change(thumb.Previous, rating))
}

// loadRated gives a first rating its alert and the evidence as it stood.
func (s *Step) loadRated(ctx context.Context, user domain.User, id string, thumb *filter.Thumb) error {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil {
		return err
	}
	thumb.Alert, thumb.Decision = alert, &decision
	readings, err := s.Store.Readings(ctx, user.Team, []string{id})
	if reading, ok := readings[id]; ok {
		thumb.Reading = &reading
	}
	return err
}
