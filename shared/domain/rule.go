package domain

import "time"

// Rule decides an alert ahead of the model.
type Rule struct {
	ID string `json:"id" cbor:"id"`
	// Name is optional. Reasons give it in place of the condition.
	Name string `json:"name,omitempty" cbor:"name,omitempty"`
	When string `json:"when" cbor:"when"`
	// Action is Deliver or Hold.
	Action       Verdict   `json:"action" cbor:"action"`
	Priority     Priority  `json:"priority,omitempty" cbor:"priority,omitempty"`
	Destinations []string  `json:"destinations,omitempty" cbor:"destinations,omitempty"`
	Expires      time.Time `json:"expires,omitzero" cbor:"expires,omitzero"`
	// RanOut is when the user last got a notice that their rules were stopped at this one, for needing too much time.
	// It keeps those notices to one a day.
	RanOut time.Time `json:"ran_out,omitzero" cbor:"ran_out,omitzero"`
}

// Expired reports whether the rule has ended by now.
func (r Rule) Expired(now time.Time) bool { return !r.Expires.IsZero() && !now.Before(r.Expires) }

// WordList is a user's named list of words or phrases, for rules to look for.
type WordList struct {
	Name  string   `cbor:"1,keyasint"`
	Items []string `cbor:"2,keyasint"`
}

// Ref describes the list without its items.
func (l WordList) Ref() ListRef {
	return ListRef{Name: l.Name, Size: len(l.Items), Hash: HashID(26, l.Items...)}
}

// ListRef is what a user's record says of one of their lists, which are too large to keep there.
type ListRef struct {
	Name string `cbor:"1,keyasint"`
	Size int    `cbor:"2,keyasint"`
	// Hash changes with the items, so a process need not read a list that it has read before.
	Hash string `cbor:"3,keyasint"`
}
