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
	switch {
	case d.State == domain.Sent:
		status.State = domain.StageSent
		status.Sent = last.Time
		status.Text = s.sentText(d)
	case d.State == domain.Failed:
		status.State = domain.StageFailed
		status.Status = last.Status
		status.Text = fmt.Sprintf("Could not be sent to “%s”: %s", s.to.Name, cmp.Or(d.Problem, last.Answer))
	case s.to.Blocked != "":
		status.State = domain.StageWaiting
		status.WaitingFor = domain.ForConfirmation
		status.Text = fmt.Sprintf("Waiting until the address of “%s” is confirmed.", s.to.Name)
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
	obstacle, until := s.obstacleOf(d)
	status.Until = until
	name := s.to.Name
	when := s.when(until)
	if code, problem, failing := s.failureOf(d, obstacle); failing {
		status.State = domain.StageFailing
		status.Status = code
		status.Text = fmt.Sprintf("Not sent to “%s” yet, and is tried again %s. The last try: %s",
			name, when, problem)
		return
	}
	status.State = domain.StageWaiting
	status.WaitingFor = obstacle
	switch {
	case obstacle == domain.ForQuietHours:
		status.Text = fmt.Sprintf("Waiting for quiet hours to end. It goes to “%s” %s.", name, when)
	case obstacle == domain.ForDigest && d.Capped:
		status.Text = fmt.Sprintf("Kept back by the daily cap. It goes to “%s” in the digest %s.", name, when)
	case obstacle == domain.ForDigest:
		status.Text = fmt.Sprintf("Waiting for the %s digest. It goes to “%s” %s.", d.Timing, name, when)
	default:
		status.Text = fmt.Sprintf("About to be sent to “%s”.", name)
	}
}

// failureOf returns the failure that holds up a pending delivery, if one does.
func (s *situation) failureOf(d domain.Delivery, obstacle domain.Obstacle) (status int, problem string, failing bool) {
	trouble := s.state.Trouble
	last := d.LastAttempt()
	switch {
	case trouble.Paused:
		return trouble.Status, trouble.Error, true
	case obstacle != domain.ForTurn:
		return 0, "", false
	// A program's alerts fail one by one, so the trouble of others says nothing of this one.
	case trouble.Failures > 0 && (s.to.Calm || isDigest(d.Timing)):
		return trouble.Status, trouble.Error, true
	}
	return last.Status, cmp.Or(d.Problem, last.Answer), d.Tries > 0 && !last.Time.Before(s.state.Recovered)
}

// obstacleOf returns what a pending delivery waits for, and until when.
func (s *situation) obstacleOf(d domain.Delivery) (domain.Obstacle, time.Time) {
	turn := later(s.now, s.opens())
	if isDigest(d.Timing) {
		due, _ := Arrival(s.settings, s.to, d.Timing, d.Queued)
		if covers(s.state, d) {
			due = s.digestDue(d.Timing)
		}
		if s.reached(due) || !s.state.Digest(d.Timing).FailingSince.IsZero() {
			return domain.ForTurn, later(due, turn)
		}
		return domain.ForDigest, later(due, turn)
	}
	if until := afterQuietHours(s.settings, s.to, s.now); until.After(s.now) && !isUrgent(d) {
		return domain.ForQuietHours, later(until, turn)
	}
	if s.to.Calm {
		return domain.ForTurn, later(turn, s.state.Trouble.RetryAt)
	}
	return domain.ForTurn, later(turn, s.retryDue(d))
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
