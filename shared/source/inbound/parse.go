// Package inbound turns what is pushed to an inbox into alerts: FeedMe's own format, and the webhooks
// of Alertmanager, Grafana, GitHub and whatever posts to Slack.
package inbound

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/source/markup"
)

// Push is what one request brought.
type Push struct {
	Alerts []Pushed
	// Reply, if set, is the body that the sender needs, with status 200, to count its post as delivered.
	Reply string
}

// Pushed is an alert that has no id or source yet.
type Pushed struct {
	// Key is the alert's identity within its inbox, or empty if it has none.
	Key string
	domain.Alert
}

// Parse reads a request to an inbox. The sender is told by the body's shape, not by its content type,
// which scripts seldom set.
func Parse(header http.Header, body []byte) (Push, error) {
	push, err := parse(header, body)
	if err != nil && len(body) > domain.MaxPushBytes {
		return Push{}, errTooLarge
	}
	for i := range push.Alerts {
		push.Alerts[i].Alert = feed.Tidy(push.Alerts[i].Alert)
	}
	return push, err
}

func parse(header http.Header, body []byte) (Push, error) {
	source := strings.TrimSpace(markup.Decode(body, header.Get("Content-Type")))
	if strings.ContainsRune(source, utf8.RuneError) && !bytes.ContainsRune(body, 0) && !utf8.Valid(body) {
		return Push{}, domain.ErrInvalid.Errorf("the body is not valid UTF-8; send UTF-8, or name the encoding, " +
			"as in Content-Type: application/json; charset=windows-1252")
	}
	if strings.HasPrefix(source, "payload=") {
		// curl -d leaves the JSON as it is, where a form would encode it.
		if source = strings.TrimPrefix(source, "payload="); !json.Valid([]byte(source)) {
			form, _ := url.ParseQuery("payload=" + source) // what cannot be read is refused below
			source = form.Get("payload")
		}
	}
	values, err := split(source)
	if err != nil {
		return Push{}, err
	}

	var shape struct{ Title, Alerts, Receiver, GroupKey, Status, Text, Blocks, Attachments json.RawMessage }
	if len(values) == 1 && source[0] == '{' {
		_ = json.Unmarshal(values[0], &shape) // any object fits
	}
	switch {
	case IsGitHub(header) && len(values) == 1:
		return parseGitHub(header, values[0]), nil
	case bytes.HasPrefix(shape.Alerts, []byte("[")) && (shape.Receiver != nil || shape.GroupKey != nil || shape.Status != nil):
		return parseMonitoring(values[0])
	case len(body) > domain.MaxPushBytes:
		return Push{}, errTooLarge
	case shape.Title == nil && (shape.Text != nil || shape.Blocks != nil || shape.Attachments != nil):
		return parseSlack(values[0])
	}
	return parseOwn(values)
}

var (
	errTooLarge = domain.ErrTooLarge.Errorf("the body is larger than the limit of %d MiB; send fewer alerts at a time", domain.MaxPushBytes>>20)
	errTooMany  = domain.ErrTooLarge.Errorf("the push has more than the limit of %d alerts; send them in several requests", domain.MaxPushAlerts)
)

// split returns the members of a JSON array, or else the values that follow one another, as in JSON Lines.
func split(source string) ([]json.RawMessage, error) {
	if source == "" {
		return nil, domain.ErrInvalid.Errorf(`the body is empty; send an alert such as {"title": "Disk almost full"}`)
	}
	decoder := json.NewDecoder(strings.NewReader(source))
	var values []json.RawMessage
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, syntaxError(source, int(decoder.InputOffset()), err)
		}
		if value[0] != '[' {
			values = append(values, value)
		} else {
			members := json.NewDecoder(bytes.NewReader(value))
			for _, _ = members.Token(); members.More() && len(values) <= domain.MaxPushAlerts; { // the array is known to be valid
				var member json.RawMessage
				_ = members.Decode(&member)
				values = append(values, member)
			}
		}
		if len(values) > domain.MaxPushAlerts {
			return nil, errTooMany
		}
	}
}

// syntaxError places the fault in the value that begins at an offset of source.
func syntaxError(source string, offset int, err error) error {
	const example = `an alert looks like {"title": "Disk almost full"}`
	// A decoder's offsets leave out the space between values, so the value is checked again.
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source[offset:]), new(json.RawMessage)))
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return domain.ErrInvalid.Errorf("the body is not valid JSON: it breaks off before its end; %s", example)
	}
	before := source[:offset+int(syntax.Offset)]
	line, column := strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return domain.ErrInvalid.Errorf("the body is not valid JSON at line %d, column %d: %v; %s", line, column, syntax, example)
}

// decodeLoosely fills what it can. Another service's payload is not ours to refuse over the type of one field.
func decodeLoosely[T any](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value) // split has checked the syntax
	return value
}

// setText sets an attribute, unless the value is empty.
func setText(attributes map[string]domain.Value, name, value string) {
	if value != "" {
		attributes[name] = domain.Text(value)
	}
}
