package outbox

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

// situation is all that planning may know. Nothing changes it: it is passed by pointer only for its size.
type situation struct {
	now      time.Time
	settings domain.Settings
	to       domain.Destination
	state    domain.Progress
	// pending has the deliveries that are not finished, in the order in which they fall due.
	pending []domain.Delivery
	// unread is set if the table has more, which were not read because they cannot go yet.
	unread bool
}

// action is what a worker is to do next. At most one of its fields is set. If none is, there is nothing to do
// until the user changes something or another alert comes.
type action struct {
	// toDigest are deliveries that are to wait for a digest.
	toDigest []domain.Delivery
	// report tells the user of the destination's trouble.
	report report
	// digest sends the daily or the weekly digest, and sequel sends more of the last one.
	digest domain.Timing
	sequel bool
	// singles go in a message each, at the same time. rollUp goes in one message.
	singles []domain.Delivery
	rollUp  []domain.Delivery
	// wait is when to look again.
	wait time.Time
}

func (a action) isWork() bool {
	return len(a.toDigest)+len(a.singles)+len(a.rollUp) > 0 || a.report != "" || a.digest != "" || a.sequel
}

// plan decides what an outbox does next. It is a pure function.
func plan(s *situation) action {
	if bound := s.boundForDigest(); len(bound) > 0 {
		return action{toDigest: bound}
	}
	report, reportAt := s.nextReport()
	if report != "" && s.reached(reportAt) {
		return action{report: report}
	}
	if s.to.Blocked != "" {
		return action{}
	}

	next := s.planSending()
	if opens := s.opens(); !s.reached(opens) && (next.isWork() || s.unread) {
		next = action{wait: opens}
	} else if !next.wait.IsZero() {
		next.wait = later(next.wait, opens)
	}
	if !next.isWork() {
		next.wait = sooner(next.wait, reportAt)
	}
	return next
}

// planSending plans as if the destination could be sent to right now.
func (s *situation) planSending() action {
	var wait time.Time
	// Digests go first, or a steady stream of alerts would never leave them a turn. Only a critical alert
	// does not wait even for that.
	critical := slices.ContainsFunc(s.pending, func(d domain.Delivery) bool { return d.Critical && d.Tries == 0 })
	alerts := s.planAlerts()
	if critical && alerts.isWork() {
		return alerts
	}
	if s.state.Sequel.Bundle != "" {
		wait = s.state.Trouble.RetryAt
		if s.reached(wait) {
			return action{sequel: true}
		}
	}
	for _, timing := range []domain.Timing{domain.Daily, domain.Weekly} {
		due := s.digestDue(timing)
		if !due.IsZero() && s.reached(due) && s.state.Sequel.Bundle == "" {
			return action{digest: timing}
		}
		if !s.reached(due) {
			wait = sooner(wait, due)
		}
	}
	if !alerts.isWork() {
		alerts.wait = sooner(alerts.wait, wait)
	}
	return alerts
}

func (s *situation) planAlerts() action {
	if s.to.Calm {
		return s.planCalm()
	}
	return s.planEach()
}

// opens returns the time before which nothing may be sent: for the service's pace, its Retry-After, or a pause.
func (s *situation) opens() time.Time {
	if s.state.Trouble.Paused {
		return later(s.state.NotBefore, s.state.Trouble.RetryAt)
	}
	return s.state.NotBefore
}

func (s *situation) reached(t time.Time) bool { return !t.After(s.now) }

// boundForDigest returns the pending deliveries that belong in a digest, by their timing or by the daily cap.
func (s *situation) boundForDigest() (bound []domain.Delivery) {
	for _, d := range s.pending {
		if capped := s.applyCap(d); isDigest(capped.Timing) {
			bound = append(bound, capped)
		}
	}
	return bound
}

// digestDue returns when a digest is to be sent, or zero if there is nothing for it.
func (s *situation) digestDue(timing domain.Timing) time.Time {
	digest := s.state.Digest(timing)
	since := digest.Since
	if timing == domain.Daily {
		since = sooner(since, s.state.HeldSince)
	}
	if since.IsZero() {
		return time.Time{}
	}
	due := s.settings.NextDigest(since, timing)
	if tried := digest.LastAttempt.Time; tried.After(s.state.Recovered) && !goesBare(*digest) {
		due = later(due, retryTime(tried, tried.Sub(digest.FailingSince)))
	}
	return afterQuietHours(s.settings, s.to, later(due, s.now))
}

// warnAfter is how long a destination that takes urgent alerts may fail before its user is told.
const warnAfter = 15 * time.Minute

// nextReport returns what the user has yet to be told of the destination's trouble, and when.
func (s *situation) nextReport() (report, time.Time) {
	trouble := s.state.Trouble
	switch {
	case trouble.Paused && trouble.Told.IsZero():
		return reportPause, s.now
	case !trouble.Paused && s.state.Expired > 0: // in a pause, each probe would have more to tell
		return reportExpired, s.now
	case !trouble.Paused && trouble.General && s.state.TakesUrgent && trouble.Warned.IsZero():
		return reportFailing, trouble.Since.Add(warnAfter)
	}
	return "", time.Time{}
}

// sooner returns the earlier of two times, where zero means never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
