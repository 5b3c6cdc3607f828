package domain

// Verdict is what became of an alert for one user.
type Verdict string

// The verdicts.
const (
	Deliver   Verdict = "deliver"
	Hold      Verdict = "hold"
	Duplicate Verdict = "duplicate"
	Backlog   Verdict = "backlog"
)

// Decider names what settled a verdict.
type Decider string

// The deciders.
const (
	ByRule        Decider = "rule"
	ByModel       Decider = "model"
	ByWarmUp      Decider = "warm-up"
	BySpotCheck   Decider = "spot-check"
	BySecondLook  Decider = "second-look"
	ByShadow      Decider = "shadow" // delivered, where the model would have held
	ByUnfiltered  Decider = "unfiltered"
	ByOperational Decider = "operational"
	ByIncident    Decider = "incident" // as the previous alert of a status feed's incident was decided
	ByMute        Decider = "mute"
	ByDuplicate   Decider = "duplicate"
	ByBacklog     Decider = "backlog"
	ByHand        Decider = "by-hand" // the user asked for it to be sent
	ByNotice      Decider = "notice"
	ByFailure     Decider = "failure" // a rule or the model failed, so the alert was delivered
)

// Priority says how loudly an alert is delivered. It comes from a rule, and empty means Normal.
type Priority string

// The priorities.
const (
	Critical Priority = "critical"
	Normal   Priority = "normal"
	Low      Priority = "low"
)

// Reason says what settled a verdict, and explains that in a sentence for the user.
type Reason struct {
	By   Decider `json:"by" cbor:"1,keyasint"`
	Text string  `json:"text" cbor:"2,keyasint"`
}

// Decision is one alert for one user. It is the most frequent record, so it is kept under 1 KB.
type Decision struct {
	User    string  `cbor:"1,keyasint"`
	Alert   string  `cbor:"2,keyasint"`
	Source  string  `cbor:"3,keyasint"`
	Verdict Verdict `cbor:"4,keyasint"`
	Reason  Reason  `cbor:"5,keyasint"`
	// Assessment is the model's view, with the evidence as it stood. It is nil if the model was not asked.
	Assessment *Assessment `cbor:"6,keyasint,omitempty"`
	// Tag 7 was used by format 1.

	// Destinations and Timing are the route as decided, so that a repeated step sends to the same places.
	Destinations []string `cbor:"8,keyasint,omitempty"`
	Timing       Timing   `cbor:"9,keyasint,omitempty"`
	// First is the id of the earlier alert that a duplicate repeats.
	First string `cbor:"10,keyasint,omitempty"`
	// SourceTitle is the user's own name for the source, if they have given it one.
	SourceTitle string   `cbor:"11,keyasint,omitempty"`
	Priority    Priority `cbor:"12,keyasint,omitempty"`
	// Alarm and Resolved are copied from a kept alert, so that an outbox can order an alarm's states without
	// reading their alerts.
	Alarm    string `cbor:"20,keyasint,omitempty"`
	Resolved bool   `cbor:"21,keyasint,omitempty"`
	// Story is set on a kept alert that seems to tell of the same event as an earlier one. It is the id of the alert
	// that first told the user of the event.
	Story string `cbor:"30,keyasint,omitempty"`
	// Folded has those of the Destinations that were sent an earlier telling of the Story. They get this alert in the
	// daily digest, and not at once.
	Folded []string `cbor:"31,keyasint,omitempty"`
}

// HeldByModel reports whether the model, and not a rule or a mute, held the alert.
func (d Decision) HeldByModel() bool { return d.Verdict == Hold && d.Assessment != nil }
