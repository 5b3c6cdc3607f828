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
	// latest has, by alarm, the alert whose state the destination last heard of.
	latest map[string]string
}

// action is what a worker is to do next. At most one of its fields is set. If none is, there is nothing to do
// until the user changes something or another alert comes.
type action struct {
	// requeue queues again what was given up.
	requeue bool
	// supersede are states of alarms that are to be left out for later ones.
	supersede []domain.Delivery
	// toDigest are deliveries that are to wait for a digest.
	toDigest []domain.Delivery
	// report tells the user of the destination's trouble.
	report report
	// digest sends the daily or the weekly digest, and sequel sends more of the last one.
	digest domain.Timing
	sequel bool
	// checkIn sends a check-in on its own, if one is due.
	checkIn bool
	// singles go in a message each, at the same time. rollUp goes in one message.
	singles []domain.Delivery
	rollUp  []domain.Delivery
	// wait is when to look again.
	wait time.Time
}

func (a action) isWork() bool {
	deliveries := len(a.supersede) + len(a.toDigest) + len(a.singles) + len(a.rollUp)
	return deliveries > 0 || a.requeue || a.report != "" || a.digest != "" || a.sequel || a.checkIn
}

// plan decides what an outbox does next. It is a pure function.
func plan(s *situation) action {
	if s.state.ResendAfter != "" {
		return action{requeue: true}
	}
	if bound := s.boundForDigest(); len(bound) > 0 {
		return action{toDigest: bound}
	}
	if outdated := s.superseded(); len(outdated) > 0 {
		return action{supersede: outdated}
	}
	report, reportAt := s.nextReport()
	if report != "" && s.hasCome(reportAt) {
		return action{report: report}
	}
	if s.to.Blocked != "" {
		return action{}
	}

	var next action
	if s.hasCome(s.opensAt()) {
		next = s.planSending()
	} else {
		next.wait = s.firstWorkOnceOpen()
	}
	if !next.isWork() {
		next.wait = sooner(next.wait, reportAt)
	}
	return next
}

// firstWorkOnceOpen returns when there is something to send to a destination that is closed for now, or zero.
func (s *situation) firstWorkOnceOpen() time.Time {
	open := *s
	open.now = s.opensAt()
	next := open.planSending()
	if next.isWork() || s.unread {
		return open.now
	}
	return next.wait
}

// planSending chooses the next message for a destination that is open.
func (s *situation) planSending() action {
	alerts := s.planAlerts()
	// Digests go first, or a steady stream of alerts would never leave them a turn. Only a critical alert
	// does not wait even for that.
	critical := slices.ContainsFunc(s.pending, func(d domain.Delivery) bool { return d.Critical && d.Tries == 0 })
	if critical && alerts.isWork() {
		return alerts
	}
	digests := s.planDigests()
	checkIn := s.planCheckIn()
	switch {
	case digests.isWork():
		return digests
	case alerts.isWork():
		return alerts
	case checkIn.isWork():
		return checkIn
	}
	return action{wait: sooner(sooner(alerts.wait, digests.wait), checkIn.wait)}
}

// planDigests sends the rest of the last digest, or else the next digest that is due.
func (s *situation) planDigests() action {
	if s.state.Sequel.Bundle != "" {
		if retry := s.state.Health.Outage.RetryAt; !s.hasCome(retry) {
			return action{wait: retry}
		}
		return action{sequel: true}
	}
	var wait time.Time
	for _, timing := range []domain.Timing{domain.Daily, domain.Weekly} {
		since := s.state.Digest(timing).Since
		if since.IsZero() {
			continue
		}
		at := s.digestSchedule(timing, since).at
		if s.hasCome(at) {
			return action{digest: timing}
		}
		wait = sooner(wait, at)
	}
	return action{wait: wait}
}

// planAlerts sends those of the pending deliveries whose time has come.
func (s *situation) planAlerts() action {
	ready := make([]domain.Delivery, 0, min(len(s.pending), sendsPerRound))
	var wait time.Time
	prompt := 0
	for _, d := range s.inTurn() {
		if at := s.schedule(d).at; !s.hasCome(at) {
			wait = sooner(wait, at)
			continue
		}
		ready = append(ready, d)
		if s.isPrompt(d) {
			prompt++
		}
		if !s.to.Calm && prompt == sendsPerRound {
			break // thousands may be ready, and a round takes no more than these
		}
	}
	if retry := s.state.Health.Outage.RetryAt; s.unread && !s.hasCome(retry) {
		wait = sooner(wait, retry)
	}
	switch {
	case len(ready) == 0:
		return action{wait: wait}
	case !s.to.Calm:
		return s.planEach(ready)
	}
	next := s.planCalm(ready)
	if outdated := s.outdatedIn(next.rollUp); len(outdated) > 0 {
		return action{supersede: outdated}
	}
	if !next.isWork() {
		next.wait = sooner(next.wait, wait)
	}
	return next
}

// hasCome reports whether a time is now or past.
func (s *situation) hasCome(t time.Time) bool { return !t.After(s.now) }

// boundForDigest returns the pending deliveries that belong in a digest, by their timing or by the daily cap.
func (s *situation) boundForDigest() (bound []domain.Delivery) {
	for _, d := range s.pending {
		if d, inDigest := s.forDigest(d); inDigest {
			bound = append(bound, d)
		}
	}
	return bound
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
