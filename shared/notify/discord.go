package notify

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// discord posts embeds to a channel's webhook.
var discord = Kind{
	Name:        domain.Discord,
	Label:       "Discord",
	Help:        "Copy a webhook's address from the channel's settings, under Integrations.",
	MentionHelp: "Write @here, @everyone, <@ID> for a person or <@&ID> for a role.",
	Pace:        2 * time.Second,
	OneTap:      true,

	owns: func(address *url.URL) bool {
		return under(address, "discord.com", "discordapp.com") && strings.Contains(address.Path, "/webhooks/")
	},
	check:    checkDiscord,
	mentions: []mentionForm{mentionAs(`@here|@everyone|<@&?\d+>`, "$0"), mentionAs(`@?(\d{15,})`, "<@$1>")},
	layout:   layout{maxBytes: 40_000, payload: discordPayload, plain: discordPlain},
	endpoint: discordEndpoint,
	// A deleted webhook, a bad token, a deleted thread, and a forum that needs a thread_id.
	goneSigns:  []string{"unknown webhook", "invalid webhook token", "unknown channel", "220001"},
	retryAfter: discordRetryAfter,
}

const (
	discordContentLimit     = 2000
	discordTitleLimit       = 256
	discordDescriptionLimit = 4096
	discordTotalLimit       = 6000

	// discordSilent is the flag SUPPRESS_NOTIFICATIONS.
	discordSilent = 1 << 12
)

var (
	discordMarkup = markup{
		escape: escapeMarkdown,
		anchor: func(label, url string) string { return "[" + discordLabel(label) + "](" + url + ")" },
		// Discord reads no Markdown between angle brackets.
		bareLink: func(url string) string { return "<" + url + ">" },
		bold:     [2]string{"**", "**"},
	}
	similarBrackets = strings.NewReplacer("[", "［", "]", "］", `\`, "∖", "<", "‹", ">", "›").Replace
)

// discordLabel makes the text of a link inert. Backslashes escape nothing there.
func discordLabel(s string) string { return similarBrackets(lookalike(s)) }

func checkDiscord(_ domain.Destination, address *url.URL) error {
	isWebhook := strings.Contains(address.Path, "/webhooks/")
	imitatesAnother := strings.HasSuffix(address.Path, "/slack") || strings.HasSuffix(address.Path, "/github")
	if under(address, "discord.com", "discordapp.com", "discord.gg") && (!isWebhook || imitatesAnother) {
		return domain.ErrInvalid.Errorf("a Discord address ends in /api/webhooks/ID/TOKEN: " +
			"copy it from the channel's settings, under Integrations")
	}
	return nil
}

func discordEndpoint(address *url.URL) {
	query := address.Query()
	query.Set("wait", "true")            // or a message that was not saved is answered 204 too
	query.Set("with_components", "true") // or the buttons are dropped
	address.RawQuery = query.Encode()
}

func discordRetryAfter(body string) time.Duration {
	var answer struct {
		RetryAfter float64 `json:"retry_after"`
	}
	_ = json.Unmarshal([]byte(body), &answer) // any other body asks for no wait
	return seconds(answer.RetryAfter)
}

func discordPayload(e envelope) (object, bool) {
	k := discordMarkup
	payload := discordContent(e, e.mention)
	title := discordLabel(headlineOf(e.Message))
	if units(title) > discordTitleLimit {
		title = text.Shorten(title, discordTitleLimit/2)
	}
	first := object{"title": title}

	var paragraphs []string
	gap := gapBetweenItems(e.Message)
	if item, ok := e.Single(); ok {
		gap = "\n\n"
		paragraphs = []string{k.summary(item), k.escape(bylineOf(item))}
		if dotted(item.URL) {
			first["url"] = item.URL
		} else if item.URL != "" {
			paragraphs = append(paragraphs, k.bareLink(item.URL))
		}
		if thumbsFitButtons(item) {
			buttons := []object{discordButton(upLabel, item.Up), discordButton(downLabel, item.Down)}
			payload["components"] = []object{{"type": 1, "components": buttons}}
		} else {
			paragraphs = append(paragraphs, k.thumbs(item, upLabel, downLabel))
		}
	} else {
		paragraphs = k.list(e.Message)
	}

	// A list too long for one embed goes on in the next.
	descriptions, fits := pack(withoutEmpty(paragraphs...), gap, discordDescriptionLimit)
	embeds := []object{first}
	total := units(title)
	for i, description := range descriptions {
		if i > 0 {
			embeds = append(embeds, object{})
		}
		embeds[i]["description"] = description
		total += units(description)
	}
	payload["embeds"] = embeds
	return payload, fits && total <= discordTotalLimit
}

func discordButton(label, url string) object {
	const button, linkStyle = 2, 5
	return object{"type": button, "style": linkStyle, "label": label, "url": url}
}

func discordPlain(e envelope) (object, bool) {
	// A link gets no special treatment in a title, since an @everyone in it would be a mention here.
	k := plainMarkup(escapeMarkdown)
	k.anchor = func(label, url string) string { return escapeMarkdown(label) + " " + discordMarkup.bareLink(url) }
	content := join("\n", e.mention, k.whole(e.Message))
	return discordContent(e, content), units(content) <= discordContentLimit
}

// discordContent begins a payload. Only content can notify anyone, and only if the owner asked for a mention.
func discordContent(e envelope, content string) object {
	allowed := []string{}
	if e.mention != "" {
		allowed = []string{"everyone", "roles", "users"}
	}
	payload := object{"allowed_mentions": object{"parse": allowed}}
	if content != "" {
		payload["content"] = content
	}
	if priorityOf(e.Message) == domain.Low {
		payload["flags"] = discordSilent
	}
	return payload
}
