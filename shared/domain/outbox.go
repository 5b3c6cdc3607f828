package domain

import (
	"cmp"
	"time"
)

// DeliveryState says how far a delivery has come.
type DeliveryState string

// The states of a delivery.
const (
	Pending DeliveryState = "pending"
	Sent    DeliveryState = "sent"
	// Failed deliveries were given up on. They can be re-sent.
	Failed DeliveryState = "failed"
)

// Delivery is one decision on its way to one destination. An outbox keeps them in order of Alert.
type Delivery struct {
	Alert  string        `cbor:"1,keyasint"`
	State  DeliveryState `cbor:"2,keyasint"`
	Timing Timing        `cbor:"3,keyasint"`
	// Score ranks the delivery in a roll-up.
	Score  float32   `cbor:"4,keyasint"`
	Queued time.Time `cbor:"5,keyasint"`
	// Tries counts the attempts since Queued. Attempts keeps the first and the latest few.
	Tries    int       `cbor:"6,keyasint,omitempty"`
	Attempts []Attempt `cbor:"7,keyasint,omitempty"`
	// Group is the first alert of the roll-up or digest that carried this one.
	Group string `cbor:"8,keyasint,omitempty"`
	// Held marks one of the best held alerts, which a digest adds.
	Held bool `cbor:"9,keyasint,omitempty"`
	// Overtaken is when it first failed although the destination had accepted another since its last try.
	Overtaken time.Time `cbor:"10,keyasint,omitzero"`
}

// ByRank orders deliveries for a roll-up or digest: what is urgent, then what the user is likeliest to
// want, then what was held.
func ByRank(a, b Delivery) int {
	rank := func(d Delivery) float32 {
		switch {
		case d.Held:
			return d.Score - 2
		case d.Timing == Urgent:
			return d.Score + 2
		}
		return d.Score
	}
	return cmp.Compare(rank(b), rank(a))
}

// Attempt is one try at sending.
type Attempt struct {
	Time   time.Time `json:"time" cbor:"1,keyasint"`
	Status int       `json:"status,omitempty" cbor:"2,keyasint,omitempty"`
	// Answer is what the service said to a failed try, or why it could not be reached.
	Answer string `json:"answer,omitempty" cbor:"3,keyasint,omitempty"`
}

// Outbox is the state of a destination's worker.
type Outbox struct {
	// Request collects what was asked of the outbox since a worker last looked. Anyone may add to it.
	Request Request `cbor:"Request"`
	Lease   Lease   `cbor:"Lease,omitzero"`
	// Timer is the next wake that is known to be on its way.
	Timer time.Time `cbor:"Timer,omitzero"`
	// Progress is written by the holder of the lease alone.
	Progress Progress `cbor:"Progress"`
}

// Request says what an outbox's worker should look at.
type Request struct {
	// From is the first of some deliveries that were just queued.
	From string `json:"from,omitempty" cbor:"from,omitempty"`
	// Rescan looks again at all that waits, because the user's settings changed.
	Rescan bool `json:"rescan,omitempty" cbor:"rescan,omitempty"`
	// Resume also ends a pause or a backoff.
	Resume bool `json:"resume,omitempty" cbor:"resume,omitempty"`
}

// Merge returns a request that asks for both.
func (r Request) Merge(other Request) Request {
	return Request{Earlier(r.From, other.From), r.Rescan || other.Rescan, r.Resume || other.Resume}
}

// Earlier returns the id that sorts first, where empty means none.
func Earlier(a, b string) string {
	if a == "" || b != "" && b < a {
		return b
	}
	return a
}

// Lease lets one worker at a time send to a destination.
type Lease struct {
	Holder string    `cbor:"Holder"`
	Until  time.Time `cbor:"Until"`
	// Epoch names one run of the embedded server, so that a restart voids its leases.
	Epoch string `cbor:"Epoch,omitempty"`
}

// Wait marks where the deliveries that wait for one reason begin, and when the first of them is due.
// With these marks a worker reads only what is new or due, not the whole outbox.
type Wait struct {
	From string    `cbor:"From"`
	Due  time.Time `cbor:"Due"`
}

// Progress is what a destination's worker remembers between runs.
type Progress struct {
	Waits map[string]Wait `cbor:"Waits,omitempty"`

	// NotBefore stops all sending, for the service's pace, its Retry-After, or the next roll-up.
	NotBefore time.Time `cbor:"NotBefore,omitzero"`
	Trouble   Trouble   `cbor:"Trouble,omitzero"`
	// Worked is the last success. Recovered is the end of the last outage, and whatever failed before it
	// is tried again at once.
	Worked    time.Time `cbor:"Worked,omitzero"`
	Recovered time.Time `cbor:"Recovered,omitzero"`

	// Recent has the times of the last minute's messages to a calm destination.
	Recent     []time.Time `cbor:"Recent,omitempty"`
	LastRollUp time.Time   `cbor:"LastRollUp,omitzero"`
	// Today counts the messages of Day, the user's date.
	Day   string `cbor:"Day,omitempty"`
	Today int    `cbor:"Today,omitempty"`
	// HeldSince is where the next digest's look at held alerts begins.
	HeldSince time.Time `cbor:"HeldSince,omitzero"`
}

// Trouble is a destination's failures since its last success.
type Trouble struct {
	Failures int `cbor:"Failures"`
	// Refusals counts the latest failures in a row that blamed the message.
	Refusals int       `cbor:"Refusals,omitempty"`
	Since    time.Time `cbor:"Since"`
	Error    string    `cbor:"Error"`
	// RetryAt is when what has failed for over a minute is tried next.
	RetryAt time.Time `cbor:"RetryAt"`
	Paused  bool      `cbor:"Paused,omitempty"`
	// Told dates the notice of the pause. It is stored ahead of the rest, so that a repeat makes the same notice.
	Told time.Time `cbor:"Told,omitzero"`
}
