package notify

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strings"
	"time"

	"feedme/shared/domain"
)

// telegram calls a bot's sendMessage.
var telegram = Kind{
	Name:  domain.Telegram,
	Label: "Telegram",
	Help: "Make a bot with @BotFather and add it to the chat. " +
		"The address is https://api.telegram.org/botTOKEN/sendMessage.",
	MentionHelp: "Write a person's @username.",
	Pace:        3 * time.Second, // a group takes 20 messages a minute
	OneTap:      true,

	owns:     isTelegram,
	check:    checkTelegram,
	mentions: []mentionForm{mentionAs(`@\w+`, "$0")},
	// Links do not count as text, but too many bytes of them are refused as ENTITIES_TOO_LONG.
	layout: layout{maxBytes: 9000, payload: telegramPayload, plain: telegramPlain},
	goneSigns: []string{
		"chat not found", "migrate_to_chat_id", "not enough rights", "chat_write_forbidden", "chat_restricted",
		"peer_id_invalid", "topic_closed", "deactivated", "bot was blocked", "bot was kicked",
	},
	retryAfter: telegramRetryAfter,
}

const (
	telegramTextLimit = 4096
	telegramTagLimit  = 100
)

var (
	telegramChat   = regexp.MustCompile(`^(-?\d+|@\w+)$`)
	telegramTag    = regexp.MustCompile(`<[^>]*>`)
	telegramMarkup = markup{escape: htmlEscape, anchor: telegramAnchor, bold: [2]string{"<b>", "</b>"}}
)

func telegramAnchor(label, url string) string {
	if dotted(url) {
		return htmlLink(label, url)
	}
	// Telegram would drop the link, so it is written out to be copied.
	written := strings.ReplaceAll(url, "@", "%40")
	if label == url {
		return htmlEscape(written)
	}
	return htmlEscape(label + " " + written)
}

func isTelegram(address *url.URL) bool { return under(address, "api.telegram.org") }

func checkTelegram(to domain.Destination, address *url.URL) error {
	path := strings.ToLower(address.Path)
	sendsMessage := strings.HasPrefix(path, "/bot") && strings.HasSuffix(path, "/sendmessage")
	if isTelegram(address) && !sendsMessage {
		return domain.ErrInvalid.Errorf("a Telegram address is https://api.telegram.org/botTOKEN/sendMessage, " +
			"with your bot's token for TOKEN")
	}
	if !telegramChat.MatchString(to.ChatID) {
		return domain.ErrInvalid.Errorf("a Telegram destination needs a chat_id: " +
			"a number such as -1001234567890, or a channel's @name")
	}
	return nil
}

func telegramRetryAfter(body string) time.Duration {
	var answer struct {
		Parameters struct {
			RetryAfter float64 `json:"retry_after"`
		} `json:"parameters"`
	}
	_ = json.Unmarshal([]byte(body), &answer) // any other body asks for no wait
	return seconds(answer.Parameters.RetryAfter)
}

func telegramPayload(e envelope) (object, bool) {
	shown := e.Message
	var buttons []object
	if item, ok := e.Single(); ok && thumbsFitButtons(item) {
		buttons = []object{{"text": upLabel, "url": item.Up}, {"text": downLabel, "url": item.Down}}
		item.Up = "" // so that the text does not repeat them
		shown.Items = []Item{item}
	}
	text := join("\n", e.mention, telegramMarkup.whole(shown))

	payload := telegramText(e, text)
	payload["parse_mode"] = "HTML"
	if buttons != nil {
		payload["reply_markup"] = object{"inline_keyboard": [][]object{buttons}}
	}
	visible := html.UnescapeString(telegramTag.ReplaceAllString(text, ""))
	return payload, units(visible) <= telegramTextLimit && strings.Count(text, "</") <= telegramTagLimit
}

func telegramPlain(e envelope) (object, bool) {
	text := join("\n", e.mention, plainMarkup(unmention).whole(e.Message))
	return telegramText(e, text), units(text) <= telegramTextLimit
}

func telegramText(e envelope, text string) object {
	payload := object{"chat_id": e.to.ChatID, "text": text, "link_preview_options": object{"is_disabled": true}}
	if priorityOf(e.Message) == domain.Low {
		payload["disable_notification"] = true
	}
	return payload
}
