// Package feed fetches feeds, turns their bytes into alerts, and tells which of those are new.
package feed

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/markup"
)

// Entry is an entry of a feed. Its alert has no id or source yet.
type Entry struct {
	domain.Alert
	// GUID is the publisher's id for the entry, which may be absent, shared or short-lived.
	GUID string
}

// Document is a feed as it stood at one poll.
type Document struct {
	// Title is empty if the feed gives none.
	Title   string
	Entries []Entry
	// TTL is how long the feed asks to be left alone.
	TTL time.Duration

	listed int // the entries so far, empty ones included
}

var (
	errTooLarge = domain.ErrTooLarge.Errorf("the feed is larger than the limit of %d MiB; ask its publisher for a shorter one",
		domain.MaxFeedBytes>>20)
	errTooMany = domain.ErrTooLarge.Errorf("the feed has more than the limit of %d entries; ask its publisher for a shorter one",
		domain.MaxFeedEntries)
	errTooDense = domain.ErrTooLarge.Errorf("the feed has more than the limit of %d elements and attributes; ask its publisher for a shorter one",
		markup.MaxNodes)
	errEmpty     = domain.ErrInvalid.Errorf("the answer is empty, not a feed; check the address")
	errWebPage   = domain.ErrInvalid.Errorf("the answer is a web page, not a feed; use the address of the site's RSS, Atom or JSON feed")
	errNotFeed   = domain.ErrInvalid.Errorf("the answer is not an RSS, Atom or JSON feed; check the address")
	errTruncated = domain.ErrInvalid.Errorf("the feed breaks off before its end; only its publisher can mend that")
	errBadJSON   = domain.ErrInvalid.Errorf("the feed is not valid JSON; only its publisher can mend that")

	webPage = regexp.MustCompile(`(?i)<(!doctype html|html|head|body)[\s>]`)
)

// Parse reads an RSS, Atom or JSON feed that was fetched from address.
func Parse(body []byte, contentType, address string) (Document, error) {
	if len(body) > domain.MaxFeedBytes {
		return Document{}, errTooLarge
	}
	source := strings.TrimSpace(markup.Decode(body, contentType))
	if source == "" {
		return Document{}, errEmpty
	}
	parse := parseXML
	if source[0] == '{' {
		parse = parseJSON
	}
	doc, err := parse(source, publicBase(address))
	if errors.Is(err, markup.ErrNoRoot) {
		doc, err = parseJSON(source, publicBase(address)) // after a server's warning
	}
	if errors.Is(err, errNotFeed) && webPage.MatchString(source[:min(len(source), 4096)]) {
		err = errWebPage
	}
	if err != nil {
		return Document{}, err
	}
	doc.Title = line(doc.Title, maxTitle)
	return doc, nil
}

// add appends an entry, unless there is nothing in it to show.
func (d *Document) add(entry Entry) error {
	if d.listed++; d.listed > domain.MaxFeedEntries {
		return errTooMany
	}
	if entry.Alert = Tidy(entry.Alert); entry.Title == "" {
		return nil
	}
	entry.GUID = strings.Clone(text.Line(entry.GUID))
	d.Entries = append(d.Entries, entry)
	return nil
}

// credit names the feed's authors on the entries that have none of their own.
func (d *Document) credit(authors []string) {
	authors = lines(authors, maxAuthors, authorBytes)
	for i := range d.Entries {
		if len(d.Entries[i].Authors) == 0 {
			d.Entries[i].Authors = authors
		}
	}
}

// publicBase returns a feed's address without the credentials that a relative link would inherit.
func publicBase(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
}
