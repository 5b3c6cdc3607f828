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
	// SourceTitle is a copy, because history and ratings outlive their source.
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
	// Operational alerts come from monitoring. They are never duplicates and never wait.
	Operational bool `json:"operational,omitempty" cbor:"11,keyasint,omitempty"`
	// Private alerts come from one user's private feed, and teach that user's filter only.
	Private bool `json:"private,omitempty" cbor:"12,keyasint,omitempty"`
	// Resolved marks an alert of a monitor or a status page which says that a problem has ended.
	Resolved bool `json:"resolved,omitempty" cbor:"15,keyasint,omitempty"`
	// Follows is set on the resolution or reopening of a status feed's incident. It names the incident's
	// previous alert, and this one goes wherever that went.
	Follows string `json:"-" cbor:"16,keyasint,omitempty"`
	// Pushed alerts came through an inbox. They are never duplicates.
	Pushed bool `json:"-" cbor:"13,keyasint,omitempty"`
	// Text is the entry's whole text, up to MaxTextBytes, where Summary is only a part of it. Rules read it.
	// It is not kept in the history: see Store.SaveTexts.
	Text string `json:"-" cbor:"-"`
	// Abridged is set on a stored alert that had a Text.
	Abridged bool `json:"-" cbor:"14,keyasint,omitempty"`
	// ReaderEntry is set on an alert that was taken from its user's feed reader.
	ReaderEntry EntryID `json:"-" cbor:"20,keyasint,omitempty"`
}

// Author names all the alert's authors.
func (a Alert) Author() string { return strings.Join(a.Authors, ", ") }
