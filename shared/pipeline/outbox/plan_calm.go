package outbox

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

const (
	// perMinute is how many messages a person gets in a minute before the rest are rolled up.
	perMinute = 10
	// staleAfter is the wait after which alerts are no longer news one by one, and go together.
	staleAfter = 5 * time.Minute
	// rollUpSize is how many alerts a roll-up shows. Its page has the rest.
	rollUpSize = 10
)

// planCalm plans for a place that people read: one message at a time, and a roll-up when there is a crowd.
func (s *situation) planCalm(ready []domain.Delivery) action {
	// While the service is refusing messages, those that it has not refused are tried without the others.
	if promising := those(ready, s.isPromising); s.state.Health.Outage.Last.Refused && len(promising) > 0 {
		ready = promising
	}
	// Critical alerts go first, in lists that name every one of them, and need not wait for the next roll-up.
	// A bare link would hide them, so their list falls back on a message for each.
	if critical := those(ready, func(d domain.Delivery) bool { return d.Critical }); len(critical) > 0 {
		if len(critical) > 1 && s.isCrowd(critical) && !fallsBack(s.state.RollUp, s.state.Health) {
			return action{rollUp: critical[:min(rollUpSize, len(critical))]}
		}
		return action{singles: []domain.Delivery{s.first(critical)}}
	}
	if !s.isCrowd(ready) {
		return action{singles: []domain.Delivery{s.first(ready)}}
	}
	if nextRollUp := s.state.LastRollUp.Add(time.Minute); !s.hasCome(nextRollUp) {
		return action{wait: nextRollUp}
	}
	return action{rollUp: ready}
}

// isCrowd reports whether deliveries are too many, or too late, to go one by one.
func (s *situation) isCrowd(ready []domain.Delivery) bool {
	if len(withinMinute(s.state.Recent, s.now))+len(ready) > perMinute {
		return true
	}
	return len(ready) > 1 && slices.ContainsFunc(ready, s.wasDeferred)
}

// wasDeferred reports whether a delivery has waited out quiet hours, a pause or an outage.
func (s *situation) wasDeferred(d domain.Delivery) bool {
	_, quiet := s.settings.QuietUntil(d.Queued)
	return quiet && !isUrgent(d) || s.now.Sub(d.Queued) > staleAfter
}

// first picks the delivery that goes next on its own. That is the earliest, with three exceptions: what the
// service has refused goes last, what is urgent goes first, and the last messages under a cap go to the best.
func (s *situation) first(ready []domain.Delivery) domain.Delivery {
	candidates := those(ready, s.isPromising)
	if len(candidates) == 0 {
		return slices.MinFunc(ready, byLastAttempt)
	}
	if urgent := those(candidates, isUrgent); len(urgent) > 0 {
		return urgent[0]
	}
	if isCapped(s.to) && len(candidates) > s.messagesLeft() && candidates[0].Ranked {
		return slices.MinFunc(candidates, byRank)
	}
	return candidates[0]
}

// isPromising reports whether a delivery's next try may go better than its last: the service has not refused it, or
// it is now to go in its plain form.
func (s *situation) isPromising(d domain.Delivery) bool {
	return !d.LastAttempt().Refused || fallsBack(d.Failure(), s.state.Health)
}

func withinMinute(times []time.Time, now time.Time) []time.Time {
	return those(times, func(t time.Time) bool { return now.Sub(t) < time.Minute })
}

// those returns the elements that pass a test, and leaves all as it is.
func those[T any](all []T, passes func(T) bool) (passing []T) {
	for _, element := range all {
		if passes(element) {
			passing = append(passing, element)
		}
	}
	return passing
}
