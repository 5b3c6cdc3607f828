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
type discord struct{}

const (
	discordTitleLimit       = 256
	discordDescriptionLimit = 4096
	discordTotalLimit       = 6000
)

var (
	discordMarkup = markup{
		escape: escapeMarkdown,
		anchor: func(label, url string) string { return "[" + discordLabel(label) + "](" + url + ")" },
		bold:   [2]string{"**", "**"},
	}
	similarBrackets = strings.NewReplacer("[", "［", "]", "］", `\`, "∖", "<", "‹", ">", "›").Replace
)

// discordLabel makes the text of a link inert. Backslashes escape nothing there.
func discordLabel(s string) string { return similarBrackets(lookalike(s)) }

func (discord) traits() traits { return traits{pace: 2 * time.Second, oneTap: true} }

func (discord) owns(u *url.URL) bool {
	return under(u, "discord.com", "discordapp.com") && strings.Contains(u.Path, "/webhooks/")
}

func (discord) check(_ domain.Destination, u *url.URL) error {
	if under(u, "discord.com", "discordapp.com", "discord.gg") &&
		(!strings.Contains(u.Path, "/webhooks/") || strings.HasSuffix(u.Path, "/slack") || strings.HasSuffix(u.Path, "/github")) {
		return domain.ErrInvalid.Errorf("a Discord url ends in /api/webhooks/ID/TOKEN: copy it from the channel's settings, under Integrations")
	}
	return nil
}

func (discord) judge(status int, body string) Result {
	// The codes are for a bad token, an unknown thread, and a forum that needs a thread_id.
	result := judgeChat(status, body, "50027", "10003", "220001", "webhook_id")
	var answer struct {
		RetryAfter float64 `json:"retry_after"`
	}
	if json.Unmarshal([]byte(body), &answer) == nil {
		result.RetryAfter = seconds(answer.RetryAfter)
	}
	return result
}

func (discord) compose(d domain.Destination, m Message, _ time.Time) (request, error) {
	u, err := url.Parse(d.URL)
	if err != nil {
		return request{}, errBadURL
	}
	query := u.Query()
	query.Set("wait", "true")            // or a message that was not saved is answered 204 too
	query.Set("with_components", "true") // or the buttons are dropped
	u.RawQuery = query.Encode()
	return request{url: u.String(), body: fit(m, 40_000, discordPayload)}, nil
}

func discordPayload(m Message) (object, bool) {
	title := discordLabel(m.headline())
	if units(title) > discordTitleLimit {
		title = text.Shorten(title, discordTitleLimit/2)
	}
	embeds := []object{{"title": title}}
	payload := object{"allowed_mentions": object{"parse": []string{}}}

	var lines []string
	if item, ok := m.Single(); ok {
		lines = []string{escapeMarkdown(item.Summary), escapeMarkdown(item.byline())}
		if dotted(item.URL) {
			embeds[0]["url"] = item.URL
		} else if item.URL != "" {
			lines = append(lines, "<"+item.URL+">")
		}
		if buttonSafe(item.Up) && buttonSafe(item.Down) {
			button := func(label, url string) object { return object{"type": 2, "style": 5, "label": label, "url": url} }
			payload["components"] = []object{{"type": 1, "components": []object{button(upLabel, item.Up), button(downLabel, item.Down)}}}
		} else {
			lines = append(lines, discordMarkup.thumbs(item, upLabel, downLabel))
		}
		lines = []string{join("\n\n", lines...)}
	} else {
		lines = discordMarkup.list(m)
	}

	// A list too long for one embed goes on in the next.
	total, fits, description := units(title), true, ""
	for _, line := range lines {
		if description != "" && units(description)+1+units(line) > discordDescriptionLimit {
			embeds, description = append(embeds, object{}), ""
		}
		if description = join("\n", description, line); description != "" {
			embeds[len(embeds)-1]["description"] = description
		}
		total += units(line) + 1
		fits = fits && units(line) <= discordDescriptionLimit
	}
	payload["embeds"] = embeds
	return payload, fits && total <= discordTotalLimit
}
