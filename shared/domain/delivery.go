package domain

import "time"

// DeliveryState says how far a delivery has come.
type DeliveryState string

// The states of a delivery.
const (
	Pending DeliveryState = "pending"
	Sent    DeliveryState = "sent"
	// Failed deliveries were given up on. They can be re-sent.
	Failed DeliveryState = "failed"
	// Superseded deliveries are states of an alarm that were left out, because a later state went in their place.
	Superseded DeliveryState = "superseded"
)

// Delivery is one kept alert on its way to one destination. It has JSON names because a new one travels
// in a Wake.
type Delivery struct {
	Alert  string        `json:"alert" cbor:"1,keyasint"`
	State  DeliveryState `json:"state" cbor:"2,keyasint"`
	Timing Timing        `json:"timing" cbor:"3,keyasint"`
	Queued time.Time     `json:"queued" cbor:"5,keyasint"`

	// Score, Ranked, SpotCheck and Critical are copied from the decision, so that an outbox can plan without reading
	// it. Score orders a roll-up or digest. If Ranked is set, it also decides what a daily cap lets through.
	Score     float32 `json:"score" cbor:"4,keyasint"`
	Ranked    bool    `json:"ranked,omitempty" cbor:"11,keyasint,omitempty"`
	SpotCheck bool    `json:"spot_check,omitempty" cbor:"12,keyasint,omitempty"`
	Critical  bool    `json:"critical,omitempty" cbor:"13,keyasint,omitempty"`
	// Capped marks an instant alert that a daily cap has turned into a Daily one.
	Capped bool `json:"capped,omitempty" cbor:"14,keyasint,omitempty"`
	// Alarm and Resolved are copied from the decision. The outbox keeps the states of one Alarm in order.
	Alarm    string `json:"alarm,omitempty" cbor:"18,keyasint,omitempty"`
	Resolved bool   `json:"resolved,omitempty" cbor:"19,keyasint,omitempty"`
	// Story is a copy of the decision's. Folded marks an instant alert that its story has turned into a Daily one.
	Story  string `json:"story,omitempty" cbor:"30,keyasint,omitempty"`
	Folded bool   `json:"folded,omitempty" cbor:"31,keyasint,omitempty"`
	// Notice marks a message from FeedMe itself.
	Notice bool `json:"notice,omitempty" cbor:"20,keyasint,omitempty"`
	// Again marks a delivery that the user asked for, which goes out even if the alert was sent before.
	Again bool `json:"-" cbor:"15,keyasint,omitempty"`

	// Tries counts the attempts since Queued. Attempts keeps the first and the latest few.
	Tries    int       `json:"-" cbor:"6,keyasint,omitempty"`
	Attempts []Attempt `json:"-" cbor:"7,keyasint,omitempty"`
	// Problem says in plain words why the last try failed.
	Problem string `json:"-" cbor:"16,keyasint,omitempty"`
	// SingledOut is when this alert first failed while other alerts were getting through. If that goes on for days,
	// the outbox gives it up.
	SingledOut time.Time `json:"-" cbor:"10,keyasint,omitzero"`
	// RefusedAlone is set if the service refused this alert's full message while other alerts were getting through.
	// If it then refuses the plain message too, the outbox gives the alert up.
	RefusedAlone bool `json:"-" cbor:"17,keyasint,omitempty"`

	// Group names the roll-up or digest that carried the alert.
	Group string `json:"-" cbor:"8,keyasint,omitempty"`
	// Held marks, in a row of format 1, a held alert that a digest added.
	Held bool `json:"-" cbor:"9,keyasint,omitempty"`
}

// Attempt is one try at sending.
type Attempt struct {
	Time   time.Time `json:"time" cbor:"1,keyasint"`
	Status int       `json:"status,omitempty" cbor:"2,keyasint,omitempty"`
	// Answer is what the service said to a failed try, or why it could not be reached.
	Answer  string `json:"answer,omitempty" cbor:"3,keyasint,omitempty"`
	Refused bool   `json:"refused,omitempty" cbor:"4,keyasint,omitempty" doc:"The service blamed the message."`
	Plain   bool   `json:"plain,omitempty" cbor:"5,keyasint,omitempty" doc:"The message went in its plainest form."`
}

// LastAttempt returns the latest try since the delivery was queued, or the zero Attempt.
func (d Delivery) LastAttempt() Attempt {
	if d.Tries == 0 {
		return Attempt{}
	}
	return d.Attempts[len(d.Attempts)-1]
}

// Failure sums up the failed tries of a pending delivery since it was queued.
func (d Delivery) Failure() Failure {
	if d.Tries == 0 {
		return Failure{}
	}
	first := d.Attempts[max(0, len(d.Attempts)-d.Tries)]
	return Failure{Since: first.Time, Last: d.LastAttempt()}
}

// Lane is a part of an outbox's pending rows, which are stored by lane and then by alert. That is also the order in
// which they are to be sent, whatever the user's settings are. So a change of settings moves no row.
type Lane string

// The lanes.
const (
	UrgentLane Lane = "1"
	NormalLane Lane = "2"
	// StalledLane has what has failed for StalledAfter or longer, so that it holds up nothing newer.
	StalledLane Lane = "3"
)

// Lanes lists the lanes in order.
var Lanes = []Lane{UrgentLane, NormalLane, StalledLane}

// StalledAfter is how long a failing delivery is retried quickly.
const StalledAfter = time.Minute

// Lane returns where a pending delivery belongs.
func (d Delivery) Lane() Lane {
	switch {
	case d.Failure().Lasted() >= StalledAfter:
		return StalledLane
	case d.Timing == Urgent:
		return UrgentLane
	}
	return NormalLane
}

// Bundle is a roll-up, a digest or a check-in: the record of one message that stands for many alerts. It is also what
// the message's page shows.
type Bundle struct {
	// ID begins with the latest of its alerts, so that bundles can be found by alert.
	ID string `cbor:"1,keyasint"`
	// Timing is Daily or Weekly for a digest, and Instant for a roll-up.
	Timing Timing `cbor:"2,keyasint"`
	// Alerts are the kept alerts in the order shown. Held are those of a check-in, which follow them.
	Alerts []string `cbor:"3,keyasint,omitempty"`
	Held   []string `cbor:"4,keyasint,omitempty"`
	// Draws say how the check-in was drawn. They become its record once all of it has been shown.
	Draws []Draw `cbor:"6,keyasint,omitempty"`
	// Tellings has those of Alerts that stand under another telling of their story, by that one. See Places.
	Tellings map[string][]string `cbor:"30,keyasint,omitempty"`
	// Sent is the try that got through. It is zero while the message is on its way.
	Sent Attempt `cbor:"5,keyasint,omitzero"`
}

// Delivery returns what became of one of the alerts of a bundle that was sent.
func (b Bundle) Delivery(alert string) Delivery {
	return Delivery{
		Alert:    alert,
		State:    Sent,
		Timing:   b.Timing,
		Queued:   Arrival(alert),
		Tries:    1,
		Attempts: []Attempt{b.Sent},
		Group:    b.ID,
	}
}
