package domain

import "time"

// HealthState says whether alerts get through to a destination. The table of its transitions is in
// pipeline/outbox/health.go.
type HealthState string

// The states of a destination's health.
const (
	// Working means that nothing has failed since the last success. A new destination starts here.
	Working HealthState = ""
	// Selective means that the destination takes alerts, but keeps failing a few particular ones.
	Selective HealthState = "selective"
	// Failing means that the destination may be down. It is tried less and less often.
	Failing HealthState = "failing"
	// Paused means that the destination is gone, or has failed for days. It gets a probe every few hours.
	Paused HealthState = "paused"
	// Blocked means that the owner of an e-mail address has not agreed to get messages. Nothing is tried.
	Blocked HealthState = "blocked"
)

// Health is what a destination's answers have shown of it.
type Health struct {
	State HealthState `cbor:"State,omitempty"`
	// Told is when the user was sent a notice of the present State. It is zero until then.
	Told time.Time `cbor:"Told,omitzero"`
	// Outage describes the failures that led to the State. It is zero in the states Working and Blocked.
	Outage Outage `cbor:"Outage,omitzero"`

	// Reached is when the destination last took any message, even a notice. Worked is when it last took one that
	// showed an alert. An outbox gives up a failing alert only if Worked shows that other alerts get through.
	Reached time.Time `cbor:"Reached,omitzero"`
	Worked  time.Time `cbor:"Worked,omitzero"`
	// Recovered is when an outage last ended, or the user last asked for a new try. A delivery that failed before then
	// is tried again at once, whatever its backoff.
	Recovered time.Time `cbor:"Recovered,omitzero"`
}

// Outage is a destination's failures since it last worked.
type Outage struct {
	Failure
	// Rounds counts the failed attempts to reach the destination. Messages that were sent together are one round.
	Rounds int `cbor:"1,keyasint,omitempty"`
	// Problem says in plain words what went wrong at the last try.
	Problem string `cbor:"2,keyasint,omitempty"`
	// RetryAt is when the backoff ends, or when a paused destination is next probed.
	RetryAt time.Time `cbor:"3,keyasint,omitzero"`
}

// Failure is a run of failed tries, of one message or of a whole destination. It is zero if there was none.
type Failure struct {
	// Since is the time of the first try, and Last is the latest try.
	Since time.Time `cbor:"5,keyasint,omitzero"`
	Last  Attempt   `cbor:"6,keyasint,omitzero"`
}

// With returns the run with one more failed try.
func (f Failure) With(attempt Attempt) Failure {
	if f.Since.IsZero() {
		f.Since = attempt.Time
	}
	f.Last = attempt
	return f
}

// Lasted returns the time from the first try to the latest.
func (f Failure) Lasted() time.Duration { return f.Last.Time.Sub(f.Since) }

// Test is the result of sending a test message. The pages show a failed one until another message gets through.
type Test struct {
	Time   time.Time `cbor:"Time"`
	Status int       `cbor:"Status,omitempty"`
	// Problem says in plain words what went wrong. It is empty if the message got through.
	Problem string `cbor:"Problem,omitempty"`
}
