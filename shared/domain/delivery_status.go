package domain

import "time"

// DeliveryStatus says what became of a kept alert at one destination, or that a check-in there showed a held one.
type DeliveryStatus struct {
	// Destination is empty if the destination has been removed. Name is empty too in the states StageRemoved and
	// NoDestination.
	Destination string `json:"destination,omitempty"`
	Name        string `json:"name,omitempty"`

	State Stage  `json:"state" enum:"sent,waiting,failing,failed,superseded,removed,no-destination,check-in"`
	Text  string `json:"text" doc:"The state in a sentence, with times on the user's clock."`

	Sent       time.Time `json:"sent,omitzero"`
	WaitingFor Obstacle  `json:"waiting_for,omitempty" enum:"turn,quiet-hours,digest,confirmation"`
	Until      time.Time `json:"until,omitzero" doc:"When it is next tried, if that is known."`
	Status     int       `json:"status,omitempty" doc:"The status code of the last failed try."`
}

// Stage is how far an alert has come towards a destination.
type Stage string

// The stages.
const (
	StageSent    Stage = "sent"
	StageWaiting Stage = "waiting"
	// StageFailing is still being tried, while StageFailed was given up on.
	StageFailing Stage = "failing"
	StageFailed  Stage = "failed"
	// StageSuperseded is a state of an alarm that was left out, because a later state went in its place.
	StageSuperseded Stage = "superseded"
	// StageCheckIn is a held alert that was shown in a check-in.
	StageCheckIn Stage = "check-in"
	// StageRemoved means that the alert's destinations were removed, and that none is known to have taken it.
	StageRemoved  Stage = "removed"
	NoDestination Stage = "no-destination"
)

// Obstacle is what a waiting alert waits for.
type Obstacle string

// The obstacles.
const (
	// ForTurn covers the service's pace and the gap between roll-ups.
	ForTurn       Obstacle = "turn"
	ForQuietHours Obstacle = "quiet-hours"
	ForDigest     Obstacle = "digest"
	// ForConfirmation means that the owner of an e-mail address has not agreed to get messages.
	ForConfirmation Obstacle = "confirmation"
)
