package inbound

import (
	"cmp"
	"mime"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

var ntfyPriorities = map[string]float64{
	"1": 1, "min": 1, "2": 2, "low": 2, "3": 3, "default": 3, "4": 4, "high": 4, "5": 5, "max": 5, "urgent": 5,
}

// parsePlain makes one alert of plain text, with the headers or query parameters that ntfy's senders use.
func parsePlain(request Request, content string) (Push, error) {
	alert := domain.Alert{
		Title:      request.ntfyParameter("title", "t"),
		Summary:    joinParts("\n", request.ntfyParameter("message", "m"), content),
		Tags:       strings.Split(request.ntfyParameter("tags", "tag", "ta"), ","),
		Attributes: map[string]domain.Value{},
	}
	alert.URL = firstLink(request.ntfyParameter("click"), linkIn(content))
	if text.Line(alert.Title) == "" {
		alert.Title, alert.Summary = headline(alert.Summary)
	}
	if text.Line(alert.Title) == "" {
		return Push{}, errEmpty
	}
	if priority, ok := ntfyPriorities[strings.ToLower(request.ntfyParameter("priority", "prio", "p"))]; ok {
		alert.Attributes["priority"] = domain.Number(priority)
	}
	return pushOf(Pushed{Alert: alert}), nil
}

// ntfyParameter returns the first of a parameter's names that is given, as a header or in the query.
func (r Request) ntfyParameter(names ...string) string {
	for _, name := range names {
		value := cmp.Or(r.Header.Get("X-"+name), r.Header.Get(name), r.Query.Get(name))
		if decoded, err := new(mime.WordDecoder).DecodeHeader(value); err == nil { // RFC 2047
			value = decoded
		}
		if value != "" {
			return value
		}
	}
	return ""
}
