package outbox

import (
	"cmp"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// statusOf puts a delivery into words.
func (s *situation) statusOf(d domain.Delivery) domain.DeliveryStatus {
	status := domain.DeliveryStatus{Destination: s.to.ID, Name: s.to.Name}
	last := d.LastAttempt()
	switch d.State {
	case domain.Sent:
		status.State = domain.StageSent
		status.Sent = last.Time
		status.Text = s.sentText(d)
	case domain.Failed:
		status.State = domain.StageFailed
		status.Status = last.Status
		status.Text = fmt.Sprintf("Could not be sent to “%s”: %s", s.to.Name, cmp.Or(d.Problem, last.Answer))
	case domain.Superseded:
		status.State = domain.StageSuperseded
		status.Text = fmt.Sprintf("Left out for a later state of the same alarm, which “%s” gets instead.", s.to.Name)
	default:
		s.describePending(&status, d)
	}
	return status
}

func (s *situation) sentText(d domain.Delivery) string {
	when := s.when(d.LastAttempt().Time)
	if notify.Collected(s.to.Kind) {
		return fmt.Sprintf("Left for “%s” to collect%s %s.", s.to.Name, carrierOf(d), when)
	}
	return fmt.Sprintf("Sent to “%s”%s %s.", s.to.Name, carrierOf(d), when)
}

func (s *situation) describePending(status *domain.DeliveryStatus, d domain.Delivery) {
	next := s.schedule(d)
	status.Until = next.at
	name := s.to.Name
	when := s.when(next.at)
	if code, problem, failing := s.failureOf(d, next); failing {
		status.State = domain.StageFailing
		status.Status = code
		status.Text = fmt.Sprintf("Not sent to “%s” yet, and is tried again %s. The last try: %s",
			name, when, problem)
		return
	}
	status.State = domain.StageWaiting
	status.WaitingFor = next.waitsFor
	switch {
	case next.waitsFor == domain.ForConfirmation:
		status.Text = fmt.Sprintf("Waiting until the address of “%s” is confirmed.", name)
	case next.waitsFor == domain.ForQuietHours:
		status.Text = fmt.Sprintf("Waiting for quiet hours to end. It goes to “%s” %s.", name, when)
	case next.waitsFor == domain.ForDigest && d.Folded:
		status.Text = fmt.Sprintf("Another feed told this story first. It goes to “%s” in the digest %s.", name, when)
	case next.waitsFor == domain.ForDigest && next.capped && !s.to.DigestOnly:
		status.Text = fmt.Sprintf("Kept back by the daily cap. It goes to “%s” in the digest %s.", name, when)
	case next.waitsFor == domain.ForDigest:
		status.Text = fmt.Sprintf("Waiting for the %s digest. It goes to “%s” %s.", next.digest, name, when)
	default:
		status.Text = fmt.Sprintf("About to be sent to “%s”.", name)
	}
}

// failureOf returns the failure that holds up a pending delivery, if one does.
func (s *situation) failureOf(d domain.Delivery, next schedule) (status int, problem string, failing bool) {
	health := s.state.Health
	switch {
	case next.waitsFor == domain.ForConfirmation:
		return 0, "", false
	case health.State == domain.Paused:
		return health.Outage.Last.Status, health.Outage.Problem, true
	case next.waitsFor != domain.ForTurn:
		return 0, "", false
	// A program's alerts fail one by one, so the trouble of others says nothing of this one.
	case inOutage(health) && (s.to.Calm || next.digest != ""):
		return health.Outage.Last.Status, health.Outage.Problem, true
	}
	last := d.LastAttempt()
	return last.Status, cmp.Or(d.Problem, last.Answer), stillFailing(d.Failure(), health)
}

func carrierOf(d domain.Delivery) string {
	switch {
	case d.Group == "":
		return ""
	case isDigest(d.Timing):
		return fmt.Sprintf(" in the %s digest", d.Timing)
	}
	return " in a roll-up"
}

// when words a time on the user's clock: "at 08:00" today, and else "on 3 Mar at 08:00".
func (s *situation) when(t time.Time) string {
	if localDay(s.settings, t) == localDay(s.settings, s.now) {
		return s.settings.Local(t).Format("at 15:04")
	}
	return s.settings.Local(t).Format("on 2 Jan at 15:04")
}
