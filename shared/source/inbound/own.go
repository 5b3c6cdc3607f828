package inbound

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// parseOwn reads FeedMe's own format, and the near misses that scripts produce, such as a number for
// the id or one string for the tags.
func parseOwn(values []json.RawMessage) (Push, error) {
	var push Push
	for i, raw := range values {
		pushed, err := ownAlert(raw)
		if err != nil {
			return Push{}, domain.ErrInvalid.Errorf("alert %d of %d: %v; nothing was accepted", i+1, len(values), err)
		}
		push.Alerts = append(push.Alerts, pushed)
	}
	return push, nil
}

func ownAlert(raw json.RawMessage) (Pushed, error) {
	var written struct {
		ID, Title, URL, Summary, Text, Author, Authors, Tags, Published, Attributes json.RawMessage
	}
	if raw[0] != '{' || json.Unmarshal(raw, &written) != nil {
		return Pushed{}, errors.New(`it must be an object, such as {"title": "Disk almost full"}`)
	}
	var r reader
	pushed := Pushed{Key: r.one("id", written.ID), Alert: domain.Alert{
		Title:      r.one("title", written.Title),
		URL:        strings.TrimSpace(r.one("url", written.URL)),
		Summary:    r.one("summary", written.Summary),
		Authors:    append(r.list("author", written.Author), r.list("authors", written.Authors)...),
		Tags:       r.list("tags", written.Tags),
		Attributes: r.attributes(written.Attributes),
	}}
	pushed.Summary = cmp.Or(pushed.Summary, decodeLoosely[string](written.Text))
	if text.Line(pushed.Title) == "" {
		r.fail("title", "is missing; give each alert a line of text as its title")
	}
	if pushed.URL != "" && feed.Tidy(domain.Alert{URL: pushed.URL}).URL == "" {
		r.fail("url", fmt.Sprintf("must begin with https:// or http:// and have at most %d bytes", domain.MaxURLBytes))
	}
	if date := strings.TrimSpace(r.one("published", written.Published)); date != "" && !strings.HasPrefix(date, "0001-01-01") {
		var ok bool
		if pushed.Published, ok = feed.ParseDate(date); !ok {
			r.fail("published", fmt.Sprintf("is %q, which is not a date or could be more than one; write it like 2025-06-02T09:00:00Z",
				text.Shorten(date, 40)))
		}
	}
	return pushed, r.err
}

// reader reads the fields of one alert, and keeps the first mistake.
type reader struct{ err error }

func (r *reader) fail(field, problem string) {
	if r.err == nil {
		r.err = fmt.Errorf("%q %s", text.Shorten(field, 80), problem)
	}
}

// one reads a string, or a number as it was written: an id can be too long for a float.
func (r *reader) one(field string, raw json.RawMessage) string {
	switch {
	case raw == nil || raw[0] == 'n':
		return ""
	case raw[0] == '"':
		return decodeLoosely[string](raw)
	case raw[0] == '[' || raw[0] == '{':
		r.fail(field, "must be a string")
	}
	return string(raw)
}

func (r *reader) list(field string, raw json.RawMessage) []string {
	members := []json.RawMessage{raw}
	if raw != nil && raw[0] == '[' {
		members = decodeLoosely[[]json.RawMessage](raw)
	}
	var found []string
	for _, member := range members {
		if member != nil && (member[0] == '[' || member[0] == '{') {
			r.fail(field, "must be a string or a list of strings")
		}
		if s := r.one(field, member); s != "" {
			found = append(found, s)
		}
	}
	return found
}

func (r *reader) attributes(raw json.RawMessage) map[string]domain.Value {
	var written map[string]json.RawMessage
	// PHP and Lua write an empty map as an empty array.
	if raw != nil && json.Unmarshal(raw, &written) != nil && string(raw) != "[]" {
		r.fail("attributes", `must be an object, such as {"severity": "high"}`)
	}
	values := make(map[string]domain.Value, len(written))
	for _, name := range slices.Sorted(maps.Keys(written)) {
		var value domain.Value
		switch raw := written[name]; raw[0] {
		case 'n':
			continue
		case '[':
			value = domain.List(r.list("attributes."+name, raw)...)
		default:
			if value.UnmarshalJSON(raw) != nil {
				r.fail("attributes."+name, "must be a string, a number, a boolean or a list of strings")
			}
		}
		values[name] = value
	}
	return values
}
