package domain

import (
	"cmp"
	"time"
)

// Item is an entry of a user's history, as the API and webhooks show it.
type Item struct {
	Alert
	Author  string    `json:"author,omitempty"`
	Arrived time.Time `json:"arrived"`
	Verdict Verdict   `json:"verdict" enum:"deliver,hold,duplicate,backlog"`
	Reason  Reason    `json:"reason"`
	// Priority is set where a rule gave one other than normal.
	Priority Priority `json:"priority,omitempty" enum:"critical,low"`
	// Score is the probability of a like, where the model was asked.
	Score       *float32 `json:"score,omitempty"`
	Why         *Why     `json:"why,omitempty"`
	DuplicateOf string   `json:"duplicate_of,omitempty"`
	Rating      Thumb    `json:"rating,omitempty"`
	// Story is set on a later telling of an event.
	Story string `json:"story,omitempty" doc:"The id of the alert that first told you of the same event."`
	// Implicit marks a rating that only stands for having opened the alert.
	Implicit bool `json:"implicit,omitempty"`
	// Votes is set where several people rate for the user. Rating is then what their votes come to.
	Votes *VoteCount `json:"votes,omitempty"`
	// Deliveries says what became of a kept alert at each destination, and which check-ins showed a held one.
	// A webhook's data leaves it out.
	Deliveries []DeliveryStatus `json:"deliveries,omitempty"`
}

// Why is the arithmetic behind a score. Weights are in log odds.
type Why struct {
	Threshold float32  `json:"threshold"`
	Features  []Factor `json:"features,omitempty"`
	Evidence  []Factor `json:"evidence,omitempty"`
}

// NewItem shows a decision with its alert.
func NewItem(alert Alert, d Decision) Item {
	alert.SourceTitle = cmp.Or(d.SourceTitle, alert.SourceTitle)
	item := Item{
		Alert:       alert,
		Author:      alert.Author(),
		Arrived:     Arrival(alert.ID),
		Verdict:     d.Verdict,
		Reason:      d.Reason,
		Priority:    d.Priority,
		DuplicateOf: d.First,
		Story:       d.Story,
	}
	if a := d.Assessment; a != nil {
		item.Score = &a.Score
		item.Why = &Why{Threshold: a.Threshold, Features: a.Features, Evidence: a.Forms}
	}
	return item
}
