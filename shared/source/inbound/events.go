package inbound

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// eventAlert makes an alert of an event whose data can be anything: JSON, or else text. The data's fields become
// attributes, and are spelled out as the summary unless the data has a text of its own.
func eventAlert(kind, subject string, data json.RawMessage) domain.Alert {
	alert := domain.Alert{Attributes: map[string]domain.Value{}}
	fields := objectOf(data)
	if fields == nil {
		alert.Title = joinParts(": ", kind, subject)
		alert.Summary = string(data)
		if json.Valid(data) {
			alert.Summary = scalarText(data)
		}
		return alert
	}
	title := fields.takeText("title")
	for _, name := range append([]string{"summary", "description"}, summaryFields...) {
		if alert.Summary == "" {
			alert.Summary = fields.takeText(name)
		}
	}
	addAttributes(alert.Attributes, fields)
	alert.URL = firstLink(alert.Attributes["url"].Text)
	alert.Summary = cmp.Or(alert.Summary, describe(alert.Attributes))

	state := newState(kind, labelsOf(alert.Attributes))
	// Without the summary, events of one kind that name nothing would all read the same.
	about := cmp.Or(title, subject, text.Shorten(alert.Summary, 80))
	if !strings.Contains(about, state) {
		about = joinParts(" ", about, state)
	}
	alert.Title = joinParts(": ", kind, about)
	return alert
}

type eventBridgeEnvelope struct {
	ID, Source, Account, Region, Time string
	DetailType                        string `json:"detail-type"`
	Resources                         []string
	Detail                            json.RawMessage
}

func isEventBridge(fields object) bool {
	return fields.hasText("detail-type", "source") && fields.has("detail")
}

func eventBridgeEvent(raw json.RawMessage) Pushed {
	event := decodeLoosely[eventBridgeEnvelope](raw)
	if event.DetailType == "CloudWatch Alarm State Change" && objectOf(event.Detail).hasText("alarmName") {
		return Pushed{Key: event.ID, Alert: eventBridgeAlarm(event)}
	}
	resource := ""
	if len(event.Resources) > 0 {
		resource = event.Resources[0]
	}
	detail := map[string]domain.Value{}
	addAttributes(detail, objectOf(event.Detail))
	alert := eventAlert(event.DetailType, thingOf(event.DetailType, resource, labelsOf(detail)), event.Detail)
	alert.Published, _ = feed.ParseDate(event.Time)
	setText(alert.Attributes, "event", event.DetailType)
	setText(alert.Attributes, "event_source", event.Source)
	setText(alert.Attributes, "account", event.Account)
	setText(alert.Attributes, "region", event.Region)
	if len(event.Resources) > 0 {
		alert.Attributes["resources"] = domain.List(event.Resources...)
	}
	return Pushed{Key: event.ID, Alert: alert}
}

func isCloudEvent(fields object) bool {
	return fields.has("specversion") && fields.hasText("type", "source")
}

// structuredCloudEvent reads a CloudEvent that is all in the body.
func structuredCloudEvent(raw json.RawMessage) Pushed {
	fields := objectOf(raw)
	data := fields.take("data")
	if encoded := fields.takeText("data_base64"); encoded != "" {
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		data = decoded
		if err != nil || !utf8.Valid(decoded) {
			data = json.RawMessage("(binary data)")
		}
	}
	return cloudEvent(fields, data)
}

// binaryCloudEvent reads a CloudEvent whose body is its data, and whose attributes are percent-encoded headers.
func binaryCloudEvent(header http.Header, content string) Pushed {
	fields := object{}
	for name := range header {
		attribute, ours := strings.CutPrefix(strings.ToLower(name), "ce-")
		if !ours {
			continue
		}
		value := header.Get(name)
		if decoded, err := url.PathUnescape(value); err == nil {
			value = decoded
		}
		fields[attribute], _ = json.Marshal(value) // a string always encodes
	}
	return cloudEvent(fields, json.RawMessage(content))
}

func cloudEvent(fields object, data json.RawMessage) Pushed {
	kind := fields.takeText("type")
	source := fields.takeText("source")
	subject := fields.takeText("subject")
	alert := eventAlert(cmp.Or(kind, "An event"), subject, data)
	alert.Published, _ = feed.ParseDate(fields.takeText("time"))

	key := ""
	if id := scalarText(fields.take("id")); id != "" {
		key = source + "\n" + id // an id is unique only within its source
	}
	for _, name := range []string{"specversion", "datacontenttype", "dataschema"} {
		fields.take(name)
	}
	envelope := map[string]domain.Value{}
	addAttributes(envelope, fields) // its extensions
	setText(envelope, "event", kind)
	setText(envelope, "event_source", source)
	setText(envelope, "subject", subject)
	maps.Copy(alert.Attributes, envelope)
	return Pushed{Key: key, Alert: alert}
}
