package domain

import "time"

// Thumb is a user's judgement of an alert.
type Thumb int

// The thumbs. Withdrawn marks the tombstone of a rating.
const (
	Up        Thumb = 1
	Down      Thumb = -1
	Withdrawn Thumb = 0
)

// Rating is a user's thumb on an alert. It outlives the history, so it keeps all that learning needs.
type Rating struct {
	User  string `cbor:"1,keyasint"`
	Alert Alert  `cbor:"2,keyasint"`
	Thumb Thumb  `cbor:"3,keyasint"`
	// Implicit marks the thumbs-up that opening an alert stands for.
	Implicit bool `cbor:"4,keyasint,omitempty"`
	// At is when the rating was accepted.
	At       time.Time `cbor:"5,keyasint"`
	Feedback Feedback  `cbor:"6,keyasint,omitzero"`

	// Assessment and Reading are as they stood when the alert was decided. Either may be nil.
	Assessment *Assessment `cbor:"7,keyasint,omitempty"`
	Reading    *Reading    `cbor:"8,keyasint,omitempty"`
	// Sampled is set if the model delivered the alert with a known chance. Only such ratings
	// set the threshold and estimate the misses: users choose which held alerts to look at.
	Sampled bool `cbor:"9,keyasint,omitempty"`
	// Revised is set if the rating flipped or withdrew an earlier one, which fitted models must forget.
	Revised      bool         `cbor:"10,keyasint,omitempty"`
	Contribution Contribution `cbor:"11,keyasint,omitzero"`
	// InCheckIn is set if a check-in had asked about the alert, so that the user did not go looking for it.
	InCheckIn bool `cbor:"21,keyasint,omitempty"`
	// Votes are set once anyone but the user has voted. Thumb is then their Outcome.
	Votes Votes `cbor:"20,keyasint,omitempty"`
}

// Feedback is what is known only after reading. Any part may be missing.
type Feedback struct {
	// Values has the answers, under the names below, and any other measured actions.
	Values map[string]float64 `cbor:"1,keyasint,omitempty"`
	Topics []string           `cbor:"2,keyasint,omitempty"`
}

// The names in Feedback.Values that the filter knows.
const (
	Likes         = "likes"         // 1 to 5
	Relevant      = "relevant"      // 1 to 5
	Novel         = "novel"         // 1 to 5
	Readable      = "readable"      // 0 or 1
	Authoritative = "authoritative" // 0 or 1
	TimeOnPage    = "time_on_page_ms"
)

// Tally is the counters of one table item. A missing counter is zero.
type Tally = map[string]int64

// Tallies are tallies by name. A missing tally is empty.
type Tallies = map[string]Tally

// Contribution records exactly what a rating added to the tallies.
type Contribution struct {
	// Steps has an entry for each tally that counted the thumb.
	Steps []Step `cbor:"1,keyasint,omitempty"`
	// Other has the remaining additions as they are.
	Other Tallies `cbor:"2,keyasint,omitempty"`
}

// Step is what a rating added to one feature's tally. Team is for the team's weight of the feature, and Own for the
// user's. Each has the two sums of a weight, its pull and its precision: see package filter/tally.
type Step struct {
	_     struct{} `cbor:",toarray"`
	Tally string
	Team  [2]int32
	Own   [2]int32
}
