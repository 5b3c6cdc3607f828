package outbox

import (
	"slices"

	"feedme/shared/domain"
)

const (
	// inFlight is how many requests a destination that is not calm gets at a time.
	inFlight = 8
	// sendsPerRound is how many sends are recorded together, and so how many a crash can repeat.
	sendsPerRound = 128
)

// planEach plans for a program, which gets a request for each alert.
func (s *situation) planEach(ready []domain.Delivery) action {
	health := s.state.Health
	limit := sendsPerRound
	if health.State == domain.Paused {
		limit = inFlight // a few probe for the rest
	}
	if slices.ContainsFunc(ready, s.isPrompt) {
		prompt := slices.DeleteFunc(ready, func(d domain.Delivery) bool { return !s.isPrompt(d) })
		return action{singles: prompt[:min(limit, len(prompt))]}
	}

	if inOutage(health) {
		limit = inFlight
	}
	// The stalled take turns, so that some which the receiver will never accept cannot keep the others waiting.
	slices.SortStableFunc(ready, byLastAttempt)
	return action{singles: ready[:min(limit, len(ready))]}
}

// isPrompt reports whether a delivery goes before those that have stalled.
func (s *situation) isPrompt(d domain.Delivery) bool {
	return d.Lane() != domain.StalledLane || fallsBack(d.Failure(), s.state.Health)
}

func byLastAttempt(a, b domain.Delivery) int {
	return a.LastAttempt().Time.Compare(b.LastAttempt().Time)
}
