package notify

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"feedme/shared/domain"
)

// ntfy publishes to a topic. Its thumbs POST from the device, with no page between.
var ntfy = Kind{
	Name:  domain.Ntfy,
	Label: "ntfy",
	Help: "The quickest way to your phone, with no account. Make up a topic that nobody would guess, " +
		"subscribe to it in the ntfy app, and give https://ntfy.sh/your-topic.",
	Pace: time.Second, // a server allows a burst of 60, which is more than comes before a roll-up

	owns: func(address *url.URL) bool {
		return strings.HasPrefix(strings.ToLower(address.Hostname()), "ntfy.")
	},
	check:      checkNtfy,
	layout:     layout{maxBytes: 8000, payload: ntfyPayload, plain: ntfyPlain},
	endpoint:   ntfyEndpoint,
	retryAfter: ntfyRetryAfter,
}

const (
	ntfyMessageBytes = 4000
	// Priority 5 gives long vibrations and a pop-over, and 2 neither sound nor vibration.
	ntfyLoudest = 5
	ntfySilent  = 2
)

var ntfyTopic = regexp.MustCompile(`^[-_A-Za-z0-9]{1,64}$`)

func checkNtfy(_ domain.Destination, address *url.URL) error {
	if !ntfyTopic.MatchString(topicOf(address)) {
		return domain.ErrInvalid.Errorf("an ntfy address ends in a topic of up to 64 letters, digits, - and _, " +
			"as in https://ntfy.sh/my-topic")
	}
	return nil
}

func topicOf(address *url.URL) string { return path.Base("/" + address.Path) }

// ntfyEndpoint is the server's root, where JSON goes. Credentials in the address or its query stay.
func ntfyEndpoint(address *url.URL) {
	address.Path, _ = path.Split(strings.TrimRight(address.Path, "/"))
	address.RawPath = ""
}

// ntfyRetryAfter is a guess, because ntfy's 429 comes without Retry-After.
func ntfyRetryAfter(body string) time.Duration {
	const dailyQuotaSpent = "42908"
	if strings.Contains(body, dailyQuotaSpent) {
		return time.Hour
	}
	return 5 * time.Second
}

func ntfyPayload(e envelope) (object, bool) {
	var message, click string
	var actions []object
	if item, ok := e.Single(); ok {
		message = join("\n\n", item.Summary, bylineOf(item))
		click = item.URL
		if hasThumbs(item) {
			actions = []object{ntfyPost(upLabel, item.Up), ntfyPost(downLabel, item.Down)}
		}
	} else {
		// Three actions are too few for each alert's thumbs, so a tap opens the page that has them.
		message = listAsText(e.Message)
		click = e.MoreURL
		if e.MoreURL != "" {
			actions = append(actions, object{"action": "view", "label": "Read and rate", "url": e.MoreURL})
		}
		if e.NoneURL != "" {
			actions = append(actions, ntfyPost(noneLabel, e.NoneURL))
		}
		if e.TeachURL != "" {
			actions = append(actions, object{"action": "view", "label": teachLabel, "url": e.TeachURL})
		}
	}

	// Without a message, ntfy writes "triggered".
	payload, fits := ntfyMessage(e, cmp.Or(message, headlineOf(e.Message)))
	payload["title"] = headlineOf(e.Message)
	if click != "" {
		payload["click"] = click
	}
	if actions != nil {
		payload["actions"] = actions
	}
	return payload, fits
}

func ntfyPost(label, url string) object {
	return object{"action": "http", "method": http.MethodPost, "label": label, "url": url, "clear": true}
}

func ntfyPlain(e envelope) (object, bool) {
	return ntfyMessage(e, plainMarkup(verbatim).whole(e.Message))
}

func ntfyMessage(e envelope, message string) (object, bool) {
	payload := object{"message": message}
	if address, ok := parseWeb(e.to.URL); ok {
		payload["topic"] = topicOf(address)
	}
	switch priorityOf(e.Message) {
	case domain.Critical:
		payload["priority"] = ntfyLoudest
	case domain.Low:
		payload["priority"] = ntfySilent
	}
	return payload, len(message) <= ntfyMessageBytes
}
