package notify

import (
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
)

// googleChat posts a card to a space's webhook. Mentions work only in the text outside the card.
var googleChat = Kind{
	Name:        domain.GoogleChat,
	Label:       "Google Chat",
	Help:        "Add a webhook under the space's Apps & integrations, and copy its address with the key and token.",
	MentionHelp: "Write @all, or a person's numeric user ID.",
	Pace:        time.Second,

	owns:      isGoogleChat,
	check:     checkGoogleChat,
	mentions:  []mentionForm{mentionAs(`@(all)`, "<users/$1>"), mentionAs(`(?:@|users/)?(\d+)`, "<users/$1>")},
	layout:    layout{maxBytes: 30_000, payload: googlePayload, plain: googlePlain},
	goneSigns: []string{"api key not valid", "api_key_invalid"},
}

const (
	googleWidgetLimit = 100
	googleTextLimit   = 4096
)

func isGoogleChat(address *url.URL) bool { return under(address, "chat.googleapis.com") }

func checkGoogleChat(_ domain.Destination, address *url.URL) error {
	query := address.Query()
	if isGoogleChat(address) && (!query.Has("key") || !query.Has("token")) {
		return domain.ErrInvalid.Errorf("a Google Chat address ends in ?key=…&token=…: " +
			"copy all of it, and quote it in a shell")
	}
	return nil
}

func googlePayload(e envelope) (object, bool) {
	k := htmlMarkup
	var widgets []object
	addParagraphs := func(paragraphs ...string) {
		for _, paragraph := range withoutEmpty(paragraphs...) {
			text := strings.ReplaceAll(paragraph, "\n", "<br>")
			widgets = append(widgets, object{"textParagraph": object{"text": text}})
		}
	}

	if item, ok := e.Single(); ok {
		addParagraphs(k.title(item), k.summary(item), k.escape(bylineOf(item)))
		if thumbsFitButtons(item) {
			buttons := []object{googleButton(upLabel, item.Up), googleButton(downLabel, item.Down)}
			widgets = append(widgets, object{"buttonList": object{"buttons": buttons}})
		} else {
			addParagraphs(k.thumbs(item, upLabel, downLabel))
		}
	} else {
		addParagraphs(k.heading(e.Message))
		addParagraphs(k.list(e.Message)...)
	}

	card := object{"sections": []object{{"widgets": widgets}}}
	cards := []object{{"cardId": "feedme", "card": card}}
	payload := object{"fallbackText": untag(headlineOf(e.Message)), "cardsV2": cards}
	if e.mention != "" {
		payload["text"] = e.mention
	}
	return payload, len(widgets) <= googleWidgetLimit
}

func googleButton(label, url string) object {
	return object{"text": label, "onClick": object{"openLink": object{"url": url}}}
}

func googlePlain(e envelope) (object, bool) {
	k := plainMarkup(func(s string) string { return untag(lookalike(s)) })
	text := join("\n", e.mention, k.whole(e.Message))
	return object{"text": text}, len(text) <= googleTextLimit
}
