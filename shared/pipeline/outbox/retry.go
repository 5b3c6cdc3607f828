package outbox

import (
	"time"

	"feedme/shared/domain"
)

// An alert, a roll-up and a digest are retried by the same rules: ever less often, and in a plainer form if
// the service blames the message.

const (
	// Retries fall on a beat, so that one wake serves all that failed at about the same time.
	retryBeat  = 5 * time.Second
	maxBackoff = 15 * time.Minute
)

// backOff returns the try after a failure that has lasted so long: on the next beat for the first minute,
// then after a quarter of its length.
func backOff(failed time.Time, lasted time.Duration) time.Time {
	if lasted >= domain.StalledAfter {
		failed = failed.Add(min(lasted/4, maxBackoff))
	}
	return failed.Truncate(retryBeat).Add(retryBeat)
}

// stillFailing reports whether a message has failed since the destination last recovered.
func stillFailing(f domain.Failure, health domain.Health) bool {
	return !f.Since.IsZero() && !f.Last.Time.Before(health.Recovered)
}

// fallsBack reports whether a message is next to be tried in its plainest form. For a list that is its heading
// and the link to its page: something in any of its alerts may be to blame, so it shows none.
//
// The plain form is tried straight after each refusal of the full form, except the first, which may be a hiccup. It
// does not wait for the next retry: the two forms would then alternate, and a destination that recovers would get
// the plain one half of the time.
func fallsBack(f domain.Failure, health domain.Health) bool {
	return stillFailing(f, health) && f.Last.Refused && !f.Last.Plain && f.Lasted() > 0
}

// retryAt returns when a message is next to be tried. It is zero if the message need not wait.
func retryAt(f domain.Failure, health domain.Health) time.Time {
	if !stillFailing(f, health) || fallsBack(f, health) {
		return time.Time{}
	}
	return backOff(f.Last.Time, f.Lasted())
}

// hastenFallback lifts the backoff of a calm destination, which backs off as a whole, if a message that has just
// failed is to fall back.
func (w *worker) hastenFallback(f domain.Failure) {
	if w.to.Calm && fallsBack(f, w.state.Health) {
		w.state.Health.Outage.RetryAt = f.Last.Time
	}
}
