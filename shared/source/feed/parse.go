package feed

import (
	"errors"
	"net/http"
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
	// Updated is when the entry last changed, if it says so.
	Updated time.Time

	// undamaged is set where the title or summary has damaged characters, and is the two without them.
	undamaged *wording
}

// wording is the text by which an entry is recognised.
type wording struct{ title, summary string }

// Document is a feed as it stood at one poll.
type Document struct {
	// Title is empty if the feed gives none.
	Title   string
	Entries []Entry
	// TTL is how long the feed asks to be left alone.
	TTL time.Duration

	listed int // the entries so far, empty ones included
}

// maxNodes is how many elements and attributes a document may have, which bounds the time that it can claim.
const maxNodes = 1_000_000

var (
	errTooLarge = tooMuch("is larger than the limit of %d MiB", domain.MaxFeedBytes>>20)
	errTooMany  = tooMuch("has more than the limit of %d entries", domain.MaxFeedEntries)
	errTooDense = tooMuch("has more than the limit of %d elements and attributes", maxNodes)

	errEmpty   = domain.ErrInvalid.Errorf("the answer is empty, not a feed; check the address")
	errNotFeed = domain.ErrInvalid.Errorf("the answer is not an RSS, Atom or JSON feed; check the address")
	errNotText = domain.ErrInvalid.Errorf("the answer is not text, so it is no feed; " +
		"it may be a file such as an image or an archive, or be compressed without saying so")
	errWebPage = domain.ErrInvalid.Errorf("the answer is a web page, not a feed; " +
		"use the address of the site's RSS, Atom or JSON feed")
	errTruncated = domain.ErrInvalid.Errorf("the feed breaks off before its end; only its publisher can mend that")
	errBadXML    = domain.ErrInvalid.Errorf("the feed is not valid XML; only its publisher can mend that")
	errBadJSON   = domain.ErrInvalid.Errorf("the feed is not valid JSON; only its publisher can mend that")
)

func tooMuch(format string, limit int) error {
	return domain.ErrTooLarge.Errorf("the feed "+format+"; ask its publisher for a shorter one", limit)
}

// Parse reads an RSS, Atom or JSON feed that was fetched from address.
func Parse(body []byte, contentType, address string) (Document, error) {
	return parseBody(string(body), contentType, address)
}

func parseBody(body, contentType, address string) (Document, error) {
	if len(body) > domain.MaxFeedBytes {
		return Document{}, errTooLarge
	}
	source := strings.TrimSpace(markup.DecodeString(body, contentType))
	if source == "" {
		return Document{}, errEmpty
	}
	doc, err := parseText(source, publicBase(address))
	if errors.Is(err, errNotFeed) {
		return Document{}, whatItIsInstead(body, source)
	}
	if err != nil {
		return Document{}, err
	}
	doc.Title = line(doc.Title, maxTitle)
	return doc, nil
}

func parseText(source string, base *url.URL) (Document, error) {
	if source[0] == '{' {
		return parseJSON(source, base)
	}
	doc, err := parseXML(source, base)
	if errors.Is(err, errNotFeed) {
		return parseJSON(source, base) // JSON may follow a server's warning
	}
	return doc, err
}

var webPage = regexp.MustCompile(`(?i)<(!doctype html|html|head|body)[\s>]`)

// whatItIsInstead returns the error for an answer that is no feed.
func whatItIsInstead(body, source string) error {
	const beginning = 4096
	switch {
	case webPage.MatchString(source[:min(len(source), beginning)]):
		return errWebPage
	case !strings.HasPrefix(http.DetectContentType([]byte(body[:min(len(body), beginning)])), "text/"):
		return errNotText
	}
	return errNotFeed
}

// add tidies an entry and appends it, unless there is nothing in it to show.
func (d *Document) add(entry Entry) error {
	d.listed++
	if d.listed > domain.MaxFeedEntries {
		return errTooMany
	}
	if strings.ContainsFunc(entry.Title, isDamage) || strings.ContainsFunc(entry.Summary, isDamage) {
		clean := Tidy(domain.Alert{
			Title:   withoutDamage(entry.Title),
			Summary: withoutDamage(entry.Summary),
			URL:     entry.URL,
		})
		entry.undamaged = &wording{title: clean.Title, summary: clean.Summary}
	}
	entry.Alert = Tidy(entry.Alert)
	entry.GUID = strings.Clone(text.Line(withoutDamage(entry.GUID)))
	if entry.Title != "" {
		d.Entries = append(d.Entries, entry)
	}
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

// setText gives an entry its summary, which is the first of its texts, and its whole text, which is all of them.
func (e *Entry) setText(texts []string) {
	for _, part := range texts {
		part = strings.Trim(part, " \t\r\n")
		switch {
		case strings.TrimSpace(part) == "" || len(e.Text) > maxRead:
		case e.Summary == "":
			e.Summary = part
			e.Text = part
		case strings.HasPrefix(part, e.Text): // the description was the beginning of the content
			e.Text = part
		case !strings.HasPrefix(e.Text, part):
			e.Text += " " + part
		}
	}
}

// firstDate returns the first of the dates that can be read, or the zero time.
func firstDate(written ...string) time.Time {
	for _, candidate := range written {
		if date, ok := ParseDate(candidate); ok {
			return date
		}
	}
	return time.Time{}
}

// publicBase returns a feed's address without the credentials that a relative link would inherit.
func publicBase(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
}
