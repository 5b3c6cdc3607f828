package domain

import "time"

// Mapping is an inbox's own way to read JSON: an expression over the body for each part of an alert.
type Mapping struct {
	Title   string `json:"title,omitempty" cbor:"1,keyasint,omitempty" example:"body.job.name"`
	Summary string `json:"summary,omitempty" cbor:"2,keyasint,omitempty"`
	URL     string `json:"url,omitempty" cbor:"3,keyasint,omitempty"`
	ID      string `json:"id,omitempty" cbor:"4,keyasint,omitempty"`
}

// RefusedPush is the latest request that an inbox could not read, kept so that a mapping can be tried on it.
type RefusedPush struct {
	Time        time.Time `json:"time" cbor:"1,keyasint"`
	Cause       string    `json:"cause" cbor:"2,keyasint"`
	ContentType string    `json:"content_type,omitempty" cbor:"3,keyasint,omitempty"`
	Body        string    `json:"body" cbor:"4,keyasint" doc:"Empty if it was too large to keep."`
}

// MaxRefusedBytes is the largest refused body that is kept.
const MaxRefusedBytes = 256 << 10

// MaxUnfollowedAlerts is how many alerts an inbox keeps for its first follower. It refuses more.
const MaxUnfollowedAlerts = 5000
