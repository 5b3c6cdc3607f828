package domain

import (
	"cmp"
	"time"
)

// The limits on examples.
const (
	MaxExamples         = 5000 // per user
	MaxExampleFileBytes = 20 << 20
)

// An Example is something that a user liked elsewhere, or a sentence about what they want. It teaches its owner's
// filter alone. It is not a rating, so it is in none of the counts.
type Example struct {
	// ID depends only on the words, so adding the same example again changes nothing.
	ID      string    `json:"id" cbor:"1,keyasint"`
	Title   string    `json:"title" cbor:"2,keyasint"`
	Summary string    `json:"summary,omitempty" cbor:"3,keyasint,omitempty"`
	URL     string    `json:"url,omitempty" cbor:"4,keyasint,omitempty"`
	Added   time.Time `json:"added" cbor:"5,keyasint"`
}

// NewestFirst orders examples as they are listed.
func NewestFirst(a, b Example) int { return cmp.Or(b.Added.Compare(a.Added), cmp.Compare(a.ID, b.ID)) }
