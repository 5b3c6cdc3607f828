package inbound

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// summaryFields are where senders put an alert's text, in order of preference.
var summaryFields = []string{"message", "body", "text"}

// ownAlert reads FeedMe's own format, and the near misses that scripts produce, such as a number for the id or
// one string for the tags. Whatever else the object has becomes attributes.
func ownAlert(fields object) (Pushed, error) {
	if fields == nil {
		return Pushed{}, errors.New("it must be an object, such as " + exampleAlert)
	}
	r := &fieldReader{fields: fields}
	key := r.text("id")
	alert := domain.Alert{
		Title:      r.text("title"),
		URL:        r.link("url"),
		Summary:    r.text("summary"),
		Authors:    append(r.list("author"), r.list("authors")...),
		Tags:       r.list("tags"),
		Published:  r.date("published"),
		Attributes: map[string]domain.Value{},
	}
	stated := r.object("attributes")
	message := ""
	for _, name := range summaryFields {
		if message == "" && alert.Summary == "" {
			message = fields.takeText(name)
		}
	}
	if text.Line(alert.Title) == "" {
		alert.Title, message = headline(message)
	}
	alert.Summary += message
	if text.Line(alert.Title) == "" {
		r.fail("title",
			"is missing; give each alert a line of text as its title, or tell the inbox which field that is")
	}
	addAttributes(alert.Attributes, fields)
	addAttributes(alert.Attributes, stated)
	return Pushed{Key: key, Alert: alert}, r.err
}

// headline makes the first line of a message its title, and the rest its summary.
func headline(message string) (title, summary string) {
	const maxTitle = 300
	message = strings.TrimSpace(message)
	title, summary, _ = strings.Cut(message, "\n")
	if text.Shorten(title, maxTitle) != title { // the end of a long line must not be lost
		summary = message
	}
	return title, summary
}

// fieldReader takes the fields of one alert out of an object, and keeps the first mistake.
type fieldReader struct {
	fields object
	err    error
}

func (r *fieldReader) fail(field, problem string) {
	if r.err == nil {
		r.err = fmt.Errorf("%q %s", field, problem)
	}
}

func (r *fieldReader) text(field string) string {
	raw := r.fields.take(field)
	if !isScalar(raw) {
		r.fail(field, "must be a string")
	}
	return scalarText(raw)
}

func (r *fieldReader) list(field string) []string {
	raw := r.fields.take(field)
	members := []json.RawMessage{raw}
	if raw != nil && raw[0] == '[' {
		members = decodeLoosely[[]json.RawMessage](raw)
	}
	for _, member := range members {
		if !isScalar(member) {
			r.fail(field, "must be a string or a list of strings")
		}
	}
	return scalarTexts(members)
}

func (r *fieldReader) link(field string) string {
	link := strings.TrimSpace(r.text(field))
	if link != "" && firstLink(link) == "" {
		r.fail(field, fmt.Sprintf("must begin with https:// or http:// and have at most %d bytes", domain.MaxURLBytes))
	}
	return link
}

func (r *fieldReader) date(field string) time.Time {
	written := strings.TrimSpace(r.text(field))
	if written == "" || strings.HasPrefix(written, "0001-01-01") { // how Go writes no time
		return time.Time{}
	}
	date, ok := feed.ParseDate(written)
	if !ok {
		r.fail(field, fmt.Sprintf(
			"is %q, which is not a date or could be more than one; write it like 2025-06-02T09:00:00Z",
			text.Shorten(written, 40)))
	}
	return date
}

func (r *fieldReader) object(field string) object {
	raw := r.fields.take(field)
	// PHP and Lua write an empty map as an empty array.
	if raw != nil && raw[0] != '{' && string(raw) != "null" && string(raw) != "[]" {
		r.fail(field, `must be an object, such as {"severity": "high"}`)
	}
	return objectOf(raw)
}
