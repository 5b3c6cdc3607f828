// Package inbound turns what is pushed to an inbox into alerts.
//
// Start at Parse. The sender is recognised by the shape of its body, not by the content type, which scripts
// seldom set. Each sender has a file. To add one, write its reader and list it in senders.
package inbound

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// Request is what was posted to an inbox.
type Request struct {
	Header http.Header
	Query  url.Values
	Body   []byte
	// Mapping is the inbox's own way to read JSON that no known sender wrote.
	Mapping domain.Mapping
	// OwnFormat says that the sender meant FeedMe's own format, so Mapping reads only what is not in it.
	OwnFormat bool
}

// Push is what one request brought.
type Push struct {
	Alerts []Pushed
	// Reply, if set, is the body that the sender needs, with status 200, to count its post as delivered.
	Reply string
	// ConfirmURL, if set, must be fetched for SNS to start sending. It is at one of SNS's own hosts.
	ConfirmURL string
}

// Pushed is an alert that has no id or source yet.
type Pushed struct {
	// Key is the alert's identity within its inbox, or empty if it has none.
	Key string
	// State is set by a sender that reports the same thing again and again. The alert is then news whenever
	// the state differs from the latest under its key. Without a state, a key is news only once.
	State string
	Alert domain.Alert
}

func pushOf(alerts ...Pushed) Push { return Push{Alerts: alerts} }

// Parse reads a request to an inbox. Its errors are refusals that name the cause.
func Parse(request Request) (Push, error) {
	push, err := parse(request)
	if err != nil && len(request.Body) > domain.MaxPushBytes {
		return Push{}, errTooLarge
	}
	if isRawSNS(request.Header) {
		push, err = rawSNSDelivery(request, push, err), nil
	}
	for i := range push.Alerts {
		push.Alerts[i].Alert = tidy(push.Alerts[i].Alert)
	}
	return push, err
}

var (
	errTooLarge = domain.ErrTooLarge.Errorf(
		"the body is larger than the limit of %d MiB; send fewer alerts at a time", domain.MaxPushBytes>>20)
	errTooMany = domain.ErrTooLarge.Errorf(
		"the push has more than the limit of %d alerts; send them in several requests", domain.MaxPushAlerts)
)

func parse(request Request) (Push, error) {
	content, err := contentOf(request)
	if err != nil {
		return Push{}, err
	}
	tooLarge := len(request.Body) > domain.MaxPushBytes
	switch {
	case request.Header.Get("Ce-Specversion") != "" && !tooLarge:
		return pushOf(binaryCloudEvent(request.Header, content)), nil
	case !meansJSON(request.Header, content) && !tooLarge:
		return parsePlain(request, content)
	}

	values, err := split(content)
	if err != nil {
		return Push{}, err
	}
	// These senders cannot split a request, so they alone may pass MaxPushBytes.
	if len(values) == 1 && IsGitHub(request.Header) {
		return parseGitHub(request.Header, values[0]), nil
	}
	if len(values) == 1 && isAlertmanager(objectOf(values[0])) {
		return parseAlertmanager(values[0])
	}
	if tooLarge {
		return Push{}, errTooLarge
	}
	return parseValues(request, values, strings.HasPrefix(content, "{"))
}

// parseValues reads each JSON value as one alert. If any is refused, all are.
func parseValues(request Request, values []json.RawMessage, bareObject bool) (Push, error) {
	if len(values) == 1 && bareObject {
		switch fields := objectOf(values[0]); {
		case isSNS(fields):
			return parseSNS(values[0], request.Mapping)
		case isSlack(fields) && request.Mapping.Title == "":
			return parseSlack(values[0])
		}
	}
	var push Push
	for i, raw := range values {
		mapping := request.Mapping
		if request.OwnFormat && objectOf(raw).title() != "" {
			mapping = domain.Mapping{}
		}
		pushed, err := parseValue(raw, mapping)
		if err != nil {
			return Push{}, domain.ErrInvalid.Errorf("alert %d of %d: %v; nothing was accepted", i+1, len(values), err)
		}
		push.Alerts = append(push.Alerts, pushed)
	}
	return push, nil
}

// A sender is a service whose JSON is one alert.
type sender struct {
	// wrote checks the types and the inner fields too, since any script may use the same names.
	wrote func(object) bool
	read  func(json.RawMessage) Pushed
}

var senders = []sender{
	{isCloudWatchAlarm, cloudWatchAlarm},
	{isEventBridge, eventBridgeEvent},
	{isCloudEvent, structuredCloudEvent},
	{isUptimeKuma, uptimeKumaAlert},
	{isStatuspage, statuspageAlert},
}

func senderOf(fields object) (sender, bool) {
	i := slices.IndexFunc(senders, func(s sender) bool { return s.wrote(fields) })
	if i < 0 {
		return sender{}, false
	}
	return senders[i], true
}

// withOwnTitle prefers a title that a user has added to a sender's body. The sender's then starts the summary.
func withOwnTitle(alert domain.Alert, fields object) domain.Alert {
	if title := fields.title(); title != "" && title != alert.Title {
		alert.Summary = joinParts("\n", alert.Title, alert.Summary)
		alert.Title = title
	}
	return alert
}

// parseValue reads one JSON value: as a known sender's, by the inbox's mapping, or in FeedMe's own format.
func parseValue(raw json.RawMessage, mapping domain.Mapping) (Pushed, error) {
	fields := objectOf(raw)
	if sender, known := senderOf(fields); known {
		pushed := sender.read(raw)
		pushed.Alert = withOwnTitle(pushed.Alert, fields)
		return pushed, nil
	}
	if mapping.Title == "" {
		return ownAlert(fields)
	}
	mapped, err := mappedAlert(raw, mapping)
	if err == nil && !strings.Contains(mapped.Alert.Title, missingText) {
		return mapped, nil
	}
	if own, ownErr := ownAlert(fields); ownErr == nil { // it is not the JSON that the mapping was written for
		return own, nil
	}
	return mapped, err
}

// tidy makes an alert fit to store. An attribute that is too long to keep whole, or for which there is no
// room, goes to the end of the text, so that nothing which was accepted is dropped unseen.
func tidy(alert domain.Alert) domain.Alert {
	tidied := feed.Tidy(alert)
	overflow := map[string]domain.Value{}
	for name, value := range alert.Attributes {
		kept, ok := tidied.Attributes[name]
		shortened := strings.HasSuffix(kept.Text, "…") && !strings.Contains(alert.Summary, value.Text)
		if !ok || shortened {
			overflow[name] = value
		}
	}
	if len(overflow) == 0 {
		return tidied
	}
	alert.Summary += " " + describe(overflow)
	return feed.Tidy(alert)
}

// firstLink returns the first of some links that is a web address.
func firstLink(links ...string) string {
	for _, link := range links {
		if valid := feed.Tidy(domain.Alert{URL: link}).URL; valid != "" {
			return valid
		}
	}
	return ""
}
