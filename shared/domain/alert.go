// Package domain holds FeedMe's words as plain types. It imports nothing of ours.
//
// These types are also the stored records, encoded as CBOR under their `cbor` tags. A field can be renamed
// freely, but changing a tag changes the stored format.
package domain

import (
	"strings"
	"time"
)

// Alert is one entry of a source. All its text is plain text.
type Alert struct {
	ID     string `json:"id" cbor:"1,keyasint"`
	Source string `json:"source" cbor:"2,keyasint"`
	// SourceTitle is the source's title when the alert arrived. The history and ratings show it after the source is gone.
	SourceTitle string           `json:"source_title,omitempty" cbor:"3,keyasint,omitempty"`
	Title       string           `json:"title" cbor:"4,keyasint,omitempty"`
	URL         string           `json:"url,omitempty" cbor:"5,keyasint,omitempty"`
	Summary     string           `json:"summary,omitempty" cbor:"6,keyasint,omitempty"`
	Authors     []string         `json:"authors,omitempty" cbor:"7,keyasint,omitempty"`
	Tags        []string         `json:"tags,omitempty" cbor:"8,keyasint,omitempty"`
	Published   time.Time        `json:"published,omitzero" cbor:"9,keyasint,omitzero"`
	Attributes  map[string]Value `json:"attributes,omitempty" cbor:"10,keyasint,omitempty"`
	// Boilerplate marks what the title and the summary share with the feed's other entries.
	Boilerplate Boilerplate `json:"-" cbor:"17,keyasint,omitzero"`
	// Operational is set on an alert from a monitoring system. It is decided ahead of other work, and delivered as Urgent.
	Operational bool `json:"operational,omitempty" cbor:"11,keyasint,omitempty"`
	// Private is set on an alert of one user's private feed. Its ratings teach only that user's filter.
	Private bool `json:"private,omitempty" cbor:"12,keyasint,omitempty"`
	// Resolved marks an alert of a monitor or a status page which says that a problem has ended.
	Resolved bool `json:"resolved,omitempty" cbor:"15,keyasint,omitempty"`
	// Follows is set on the resolution or reopening of a status feed's incident. It is the id of the incident's
	// previous alert, and the classify step sends this one wherever that went.
	Follows string `json:"-" cbor:"16,keyasint,omitempty"`
	// Resolves is set on a pushed resolution. It has the ids of the states of its alarm that it ends, and it goes
	// wherever they went.
	Resolves []string `json:"-" cbor:"18,keyasint,omitempty"`
	// Pushed is set on an alert that came through an inbox. The search for duplicates and stories passes over it.
	Pushed bool `json:"-" cbor:"13,keyasint,omitempty"`
	// Text is the entry's whole text, up to MaxTextBytes, where Summary is only a part of it. Rules read it.
	// It has a record of its own, which expires sooner than the alert: see Store.WithTexts.
	Text string `json:"-" cbor:"-"`
	// Abridged is set on a stored alert whose Summary is only part of its text. It tells the store to look for the Text.
	Abridged bool `json:"-" cbor:"14,keyasint,omitempty"`
	// ReaderEntry is the entry's id in the user's feed reader, if the alert was taken from there.
	ReaderEntry EntryID `json:"-" cbor:"20,keyasint,omitempty"`
}

// Author names all the alert's authors.
func (a Alert) Author() string { return strings.Join(a.Authors, ", ") }
