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
	// SelfURL is the feed's own address.
	SelfURL string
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
		Links   []atomLink  `xml:"link"`
		Entries []atomEntry `xml:"entry"`
	}
	atomEntry struct {
		ID         string         `xml:"id"`
		Title      atomText       `xml:"title"`
		Published  *time.Time     `xml:"published"`
		Updated    time.Time      `xml:"updated"`
		Authors    []atomPerson   `xml:"author"`
		Link       *atomLink      `xml:"link"`
		Source     *atomSource    `xml:"source"`
		Categories []atomCategory `xml:"category"`
		Content    atomText       `xml:"content"`
	}
	atomText struct {
		Type string `xml:"type,attr"`
		Text string `xml:",chardata"`
	}
	atomPerson struct {
		Name string `xml:"name"`
	}
	atomSource struct {
		Title string `xml:"title"`
	}
	atomCategory struct {
		Term string `xml:"term,attr"`
	}
	atomLink struct {
		Rel  string `xml:"rel,attr,omitempty"`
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
		Links:   []atomLink{{Href: f.HomeURL}, {Rel: "self", Href: f.SelfURL}},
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
	// RFC 3339 has four digits for a year, and a source may give any date.
	if year := item.Published.Year(); year > 1 && year <= 9999 {
		entry.Published = new(item.Published.UTC().Truncate(time.Second))
	}
	if item.Source != "" {
		entry.Source = &atomSource{Title: item.Source}
	}
	for _, topic := range item.Topics {
		entry.Categories = append(entry.Categories, atomCategory{Term: topic})
	}
	// Readers show the feed's author for an entry without one, so its source stands in.
	if name := cmp.Or(authorNames(item), item.Source); name != "" {
		entry.Authors = []atomPerson{{Name: name}}
	}
	return entry
}
