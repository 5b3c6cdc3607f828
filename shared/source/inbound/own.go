package inbound

import (
	"encoding/json"
	"errors"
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
	key := fields.takeScalar("id")
	alert := domain.Alert{
		Title:      fields.takeScalar("title"),
		URL:        fields.takeLink("url"),
		Summary:    fields.takeScalar("summary"),
		Authors:    append(fields.takeList("author"), fields.takeList("authors")...),
		Tags:       fields.takeList("tags"),
		Published:  fields.takeDate("published"),
		Attributes: map[string]domain.Value{},
	}
	stated := fields.takeObject("attributes")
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
		return Pushed{}, errors.New(`"title" is missing; ` +
			"give each alert a line of text as its title, or tell the inbox which field that is")
	}
	addAttributes(alert.Attributes, fields)
	addAttributes(alert.Attributes, stated)
	alert.Resolved = alert.Alarm() != "" && strings.EqualFold(alert.Attributes["status"].Text, resolved.status())
	return Pushed{Key: key, Alert: alert}, nil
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

// The methods below take a field out of an object if it has the form that an alert needs. Otherwise they leave it,
// and it becomes an attribute: an odd side field is no reason to lose an alert.

func (o object) takeScalar(name string) string {
	if !isScalar(o[o.nameFor(name)]) {
		return ""
	}
	return scalarText(o.take(name))
}

func (o object) takeList(name string) []string {
	raw := o[o.nameFor(name)]
	members := []json.RawMessage{raw}
	if raw != nil && raw[0] == '[' {
		members = decodeLoosely[[]json.RawMessage](raw)
	}
	if !allScalar(members) {
		return nil
	}
	o.take(name)
	return scalarTexts(members)
}

func (o object) takeLink(name string) string {
	raw := o[o.nameFor(name)]
	link := firstLink(decodeLoosely[string](raw))
	if link != "" || string(raw) == `""` {
		o.take(name)
	}
	return link
}

func (o object) takeDate(name string) time.Time {
	written := strings.TrimSpace(scalarText(o[o.nameFor(name)]))
	if written == "" || strings.HasPrefix(written, "0001-01-01") { // how Go writes no time
		o.take(name)
		return time.Time{}
	}
	date, ok := feed.ParseDate(written)
	if !ok {
		return time.Time{}
	}
	o.take(name)
	return date
}

func (o object) takeObject(name string) object {
	raw := o[o.nameFor(name)]
	fields := objectOf(raw)
	if fields != nil || string(raw) == "[]" { // PHP and Lua write an empty map as an empty array
		o.take(name)
	}
	return fields
}
