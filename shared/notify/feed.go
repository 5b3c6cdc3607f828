package notify

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"time"

	"feedme/shared/domain"
)

// atomFeed leaves each Message in a mailbox, from which Atom writes a feed whenever a reader asks.
var atomFeed = Kind{
	Name:      domain.AtomFeed,
	Label:     "Feed",
	Help:      "You get the address of an Atom feed of what was kept, to follow in any feed reader.",
	Calm:      NeverCalm,
	Collected: true,
}

// Feed is what a feed destination shows.
type Feed struct {
	// ID never changes, even when the feed's address does.
	ID    string
	Title string
	// HomeURL is the page that a reader offers as the feed's site.
	HomeURL string
	// Messages each hold one alert, the latest first.
	Messages []Message
}

// The elements of RFC 4287.
type (
	atomDocument struct {
		XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
		ID      string      `xml:"id"`
		Title   string      `xml:"title"`
		Updated time.Time   `xml:"updated"`
		Author  atomPerson  `xml:"author"`
		Link    atomLink    `xml:"link"`
		Entries []atomEntry `xml:"entry"`
	}
	atomEntry struct {
		ID      string       `xml:"id"`
		Title   atomText     `xml:"title"`
		Updated time.Time    `xml:"updated"`
		Authors []atomPerson `xml:"author"`
		Link    *atomLink    `xml:"link"`
		Content atomText     `xml:"content"`
	}
	atomText struct {
		Type string `xml:"type,attr"`
		Text string `xml:",chardata"`
	}
	atomPerson struct {
		Name string `xml:"name"`
	}
	atomLink struct {
		Href string `xml:"href,attr"`
	}
)

// Atom writes the feed. The same Feed always gives the same bytes.
func (f Feed) Atom() ([]byte, error) {
	document := atomDocument{
		ID:      "urn:feedme:" + f.ID,
		Title:   f.Title,
		Updated: time.Unix(0, 0).UTC(),
		Author:  atomPerson{Name: "FeedMe"},
		Link:    atomLink{Href: f.HomeURL},
	}
	for _, m := range f.Messages {
		for _, item := range m.Items {
			entry := newAtomEntry(tidyItem(item))
			entry.ID = document.ID + ":" + cmp.Or(item.AlertID, m.ID) // a test has no alert
			entry.Updated = m.Time.UTC().Truncate(time.Second)
			if entry.Updated.After(document.Updated) {
				document.Updated = entry.Updated
			}
			document.Entries = append(document.Entries, entry)
		}
	}
	body, err := xml.MarshalIndent(document, "", " ")
	if err != nil {
		return nil, fmt.Errorf("writing feed %s: %w", f.ID, err)
	}
	return append([]byte(xml.Header), body...), nil
}

func newAtomEntry(item Item) atomEntry {
	entry := atomEntry{
		Title:   atomText{Type: "text", Text: item.Title},
		Content: atomText{Type: "html", Text: renderHTML("feed entry", newEntryView(item))},
	}
	if item.URL != "" {
		entry.Link = &atomLink{Href: item.URL}
	}
	// Readers show the feed's author for an entry without one, so its source stands in.
	if name := cmp.Or(item.authorNames(), item.Source); name != "" {
		entry.Authors = []atomPerson{{Name: name}}
	}
	return entry
}
