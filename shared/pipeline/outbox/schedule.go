package outbox

import (
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// schedule says how and when a delivery goes.
type schedule struct {
	// digest is Daily or Weekly if it goes in a digest. Otherwise it goes alone, or in a roll-up if there is a crowd.
	digest domain.Timing
	// capped is set if it is the daily cap that leaves it to the digest.
	capped bool

	// due is when it would go if the destination worked. The minute for which a roll-up may wait is not counted.
	due time.Time
	// at is when it will be tried: due, put off by the service's pace, a backoff or a pause. It is zero while
	// the address is blocked.
	at time.Time
	// waitsFor names what keeps it from going now.
	waitsFor domain.Obstacle
}

// schedule decides how and when a pending delivery goes. Planning, the history's statuses and the search for
// duplicates all ask here, so they cannot disagree.
func (s *situation) schedule(d domain.Delivery) schedule {
	var when schedule
	switch {
	case isDigest(d.Timing):
		when = s.inDigest(d)
	case s.overCap(d):
		when = s.inDigest(leftToDigest(d))
	default:
		when = s.onItsOwn(d)
	}
	when.at = later(when.at, s.opensAt())
	if s.to.Blocked != "" {
		when.at = time.Time{}
		when.waitsFor = domain.ForConfirmation
	}
	return when
}

// inDigest schedules a delivery that waits for a digest.
func (s *situation) inDigest(d domain.Delivery) schedule {
	since := d.Queued
	if inNextDigest(s.state, d) {
		since = s.state.Digest(d.Timing).Since
	}
	when := s.digestSchedule(d.Timing, since)
	when.capped = d.Capped
	return when
}

// digestSchedule returns when a digest goes that has had something to tell since some time.
func (s *situation) digestSchedule(timing domain.Timing, since time.Time) schedule {
	failure := s.state.Digest(timing).Failure
	when := schedule{digest: timing, waitsFor: domain.ForDigest}
	when.due = s.afterQuietHours(later(s.settings.NextDigest(since, timing), s.now))
	when.at = s.afterQuietHours(later(when.due, retryAt(failure, s.state.Health)))
	if s.hasCome(when.due) || !failure.Since.IsZero() {
		when.waitsFor = domain.ForTurn
	}
	return when
}

// onItsOwn schedules a delivery that waits for no digest.
func (s *situation) onItsOwn(d domain.Delivery) schedule {
	when := schedule{due: s.now, waitsFor: domain.ForTurn}
	if !isUrgent(d) {
		when.due = s.afterQuietHours(s.now)
	}
	if !s.hasCome(when.due) {
		when.waitsFor = domain.ForQuietHours
	}
	when.at = later(when.due, s.backoffEnd(d))
	return when
}

// backoffEnd returns until when failures hold a delivery back. It is zero if they do not.
func (s *situation) backoffEnd(d domain.Delivery) time.Time {
	health := s.state.Health
	outage := health.Outage
	if s.to.Calm {
		// A calm destination backs off as a whole. But a new alert gets a prompt try if it is urgent, or if the
		// last failure blamed another message.
		isNew := d.Tries == 0 && d.Queued.After(outage.Last.Time)
		if inOutage(health) && isNew && (isUrgent(d) || outage.Last.Refused) {
			return sooner(outage.RetryAt, backOff(outage.Last.Time, 0))
		}
		return outage.RetryAt
	}
	// A program's alerts back off one by one. Those that have stalled also wait for the destination's next try.
	if d.Lane() == domain.StalledLane && !fallsBack(d.Failure(), health) {
		return later(retryAt(d.Failure(), health), outage.RetryAt)
	}
	return retryAt(d.Failure(), health)
}

// opensAt returns the earliest time for any message, by the service's pace, its Retry-After, or a pause.
func (s *situation) opensAt() time.Time {
	if s.state.Health.State == domain.Paused {
		return later(s.state.NotBefore, s.state.Health.Outage.RetryAt)
	}
	return s.state.NotBefore
}

// afterQuietHours returns the first time from t on at which the destination may disturb its reader.
func (s *situation) afterQuietHours(t time.Time) time.Time {
	if !s.to.Calm {
		return t
	}
	if until, quiet := s.settings.QuietUntil(t); quiet {
		return until
	}
	return t
}

// unscored places an alert that the filter was not asked about among those that it was.
const unscored = 0.5

// newDelivery starts a kept alert on its way to a destination.
func newDelivery(decision domain.Decision, to domain.Destination, queued time.Time) domain.Delivery {
	d := domain.Delivery{
		Alert:     decision.Alert,
		State:     domain.Pending,
		Timing:    decision.Timing,
		Queued:    queued,
		Score:     unscored,
		SpotCheck: decision.Reason.By == domain.BySpotCheck,
		Critical:  decision.Priority == domain.Critical,
		Alarm:     decision.Alarm,
		Resolved:  decision.Resolved,
		Notice:    decision.Source == domain.NoticeSource,
		Story:     decision.Story,
	}
	switch {
	case d.Critical:
		d.Timing = domain.Urgent
	case slices.Contains(decision.Folded, to.ID):
		d.Timing = domain.Daily
		d.Folded = true
	case isDigest(d.Timing) && !notify.TakesLists(to.Kind):
		d.Timing = domain.Instant
	}
	if decision.Assessment != nil {
		d.Score = decision.Assessment.Score
		d.Ranked = decision.Assessment.Ranked
	}
	return d
}

// unrecorded returns the delivery of a decision that has no row: it waits for a digest, or is still in a job.
func (s *situation) unrecorded(decision domain.Decision) domain.Delivery {
	d := newDelivery(decision, s.to, domain.Arrival(decision.Alert))
	if capped := leftToDigest(d); d.Timing == domain.Instant && inNextDigest(s.state, capped) {
		return capped
	}
	return d
}

// leftToDigest returns an instant delivery as one that the daily cap has kept back.
func leftToDigest(d domain.Delivery) domain.Delivery {
	d.Timing = domain.Daily
	d.Capped = true
	return d
}

// forDigest returns a delivery as a digest takes it in, and whether its schedule puts it in one.
func (s *situation) forDigest(d domain.Delivery) (domain.Delivery, bool) {
	if !isDigest(d.Timing) && !s.overCap(d) { // each plan asks about thousands, and their times do not matter here
		return d, false
	}
	when := s.schedule(d)
	d.Timing = when.digest
	d.Capped = when.capped
	return d, true
}

func isUrgent(d domain.Delivery) bool { return d.Timing == domain.Urgent }

func isDigest(timing domain.Timing) bool { return timing == domain.Daily || timing == domain.Weekly }
