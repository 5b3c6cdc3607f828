package pipeline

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

// ErrNoAlert answers for an alert that is not in a user's history.
var ErrNoAlert = domain.ErrNotFound.Errorf("your history has no such alert; check the id")

// Rate records a user's thumb, and reports whether it had to be queued. Either way it will count.
func (p *Pipeline) Rate(ctx context.Context, user domain.User, request domain.ThumbRequest) (queued bool, err error) {
	request.At = p.stamp()
	chore := domain.Chore{Team: user.Team, User: user.ID, Rated: request.Alert}
	changed := false
	waiting, stop := context.WithTimeout(ctx, ratingWait)
	defer stop()
	err = store.Retry(waiting, ratingTries, func() (err error) {
		changed, err = p.record(waiting, user.Team, user.ID, request)
		return err
	})
	switch {
	case store.Conflicted(err) || errors.Is(err, context.DeadlineExceeded): // if it was written after all, the repeat changes nothing
		chore.Thumb = &request
		job := p.Filed(domain.Job{Chore: &chore})
		if err := p.Store.FileJobs(ctx, job); err != nil {
			return false, err
		}
		p.SendFiled(ctx, job)
		return true, nil
	case err != nil || !changed && request.Implicit:
		return false, err
	case request.Thumb == domain.Up:
		chore.Liked = request.Alert
	}
	// A repeat asks for training too, since it may be the retry of a request that failed just here.
	return false, p.Send(ctx, domain.Job{Chore: &chore})
}

// stamp returns the time, made later than any that it returned before.
func (p *Pipeline) stamp() time.Time {
	for {
		last := p.lastStamp.Load()
		if next := max(p.Now().UnixNano(), last+1); p.lastStamp.CompareAndSwap(last, next) {
			return time.Unix(0, next).UTC()
		}
	}
}

// record makes one attempt at a rating's transaction, and reports whether the rating was written.
func (p *Pipeline) record(ctx context.Context, team, user string, request domain.ThumbRequest) (bool, error) {
	old, err := p.Store.Rater(ctx, team, user, request.Alert)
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
	} else if err := p.loadRated(ctx, old.User.Value, request.Alert, &thumb); err != nil {
		return false, err
	}
	if thumb.Alert.Source == domain.NoticeSource {
		return false, nil // a notice says nothing about anyone's taste
	}
	sub, err := p.Store.Subscription(ctx, team, user, thumb.Alert.Source)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return false, err
	}
	thumb.Topics = sub.Topics
	tallies, err := p.Store.Tallies(ctx, team, table.Strong, thumb.Names())
	if err != nil {
		return false, err
	}
	rating := thumb.Rating(tallies)
	return true, p.Store.SaveRating(ctx, old, rating, filter.Change(thumb.Previous, rating))
}

// loadRated gives a first rating its alert and the evidence as it stood.
func (p *Pipeline) loadRated(ctx context.Context, user domain.User, id string, thumb *filter.Thumb) error {
	alert, decision, err := p.Decision(ctx, user, id)
	if err != nil {
		return err
	}
	thumb.Alert, thumb.Decision = alert, &decision
	readings, err := p.Store.Readings(ctx, user.Team, []string{id})
	if reading, ok := readings[id]; ok {
		thumb.Reading = &reading
	}
	return err
}

// Decision returns an alert of a user's history with its decision, or ErrNoAlert.
func (p *Pipeline) Decision(ctx context.Context, user domain.User, id string) (domain.Alert, domain.Decision, error) {
	if domain.Arrival(id).IsZero() {
		return domain.Alert{}, domain.Decision{}, ErrNoAlert
	}
	decisions, err := p.Store.DecisionsByID(ctx, user, []string{id})
	if err != nil {
		return domain.Alert{}, domain.Decision{}, err
	}
	alerts, err := p.Store.Alerts(ctx, user.Team, []string{id})
	if err == nil && len(decisions)+len(alerts) < 2 {
		return domain.Alert{}, domain.Decision{}, ErrNoAlert
	}
	return alerts[id], decisions[id], err
}
