package outbox

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

const (
	// inFlight is how many requests a destination that is not calm gets at a time.
	inFlight = 8
	// sendsPerRound is how many sends are recorded together, and so how many a crash can repeat.
	sendsPerRound = 128
)

// planEach plans for a program, which gets a request for each alert. Each is retried on a schedule of its own.
func (s *situation) planEach() action {
	var wait time.Time
	var recent, stalled []domain.Delivery
	if s.unread {
		wait = s.state.Trouble.RetryAt
	}
	for _, d := range s.pending {
		due := s.retryDue(d)
		switch {
		case !s.reached(due):
			wait = sooner(wait, due)
		case d.Lane() == domain.StalledLane:
			stalled = append(stalled, d)
		case len(recent) < sendsPerRound:
			recent = append(recent, d)
		}
	}

	limit := sendsPerRound
	if s.state.Trouble.Paused || len(recent) == 0 && s.state.Trouble.Failures > 0 {
		limit = inFlight // a few probe for the rest
	}
	// The stalled take turns, so that some which the receiver will never accept cannot keep the others waiting.
	slices.SortStableFunc(stalled, byLastAttempt)
	switch {
	case len(recent) > 0:
		return action{singles: recent[:min(limit, len(recent))]}
	case len(stalled) > 0:
		return action{singles: stalled[:min(limit, len(stalled))]}
	}
	return action{wait: wait}
}

// retryDue returns when a delivery to a program is next to be tried.
func (s *situation) retryDue(d domain.Delivery) time.Time {
	if d.Tries == 0 {
		return s.now
	}
	due := s.now
	if tried := d.LastAttempt().Time; !tried.Before(s.state.Recovered) {
		due = retryTime(tried, d.FailingFor())
	}
	if d.Lane() == domain.StalledLane {
		return later(due, s.state.Trouble.RetryAt)
	}
	return due
}

func byLastAttempt(a, b domain.Delivery) int {
	return a.LastAttempt().Time.Compare(b.LastAttempt().Time)
}
