package notify

import (
	"net/url"
	"regexp"
	"strings"
	"time"

	"feedme/shared/domain"
)

// mattermost posts an attachment to an incoming webhook. Its thumbs are links, because an attachment's
// buttons make the Mattermost server call back. It has no goneSigns, because the server answers alike for
// a deleted webhook and for a fault of its database.
var mattermost = Kind{
	Name:        domain.Mattermost,
	Label:       "Mattermost",
	Help:        "Add one under Integrations, Incoming Webhooks. Its address ends in /hooks/KEY.",
	MentionHelp: "Write @here, @channel or a person's or group's @name.",
	Pace:        time.Second,
	OneTap:      true,

	// Mattermost runs on any host, so its webhooks are known by the form of their key.
	owns:     func(address *url.URL) bool { return mattermostPath.MatchString(address.Path) },
	mentions: []mentionForm{mentionAs(`@([\w.-]+)`, "@$1")},
	layout:   layout{maxBytes: 16_000, payload: mattermostPayload, plain: mattermostPlain},
}

var (
	mattermostPath   = regexp.MustCompile(`/hooks/[a-z0-9]{26}$`)
	mattermostMarkup = markup{
		escape: mattermostEscape,
		anchor: func(label, url string) string { return "[" + mattermostEscape(label) + "](" + url + ")" },
		bold:   [2]string{"**", "**"},
	}
	angleEntities = strings.NewReplacer(`\<`, "&lt;", `\>`, "&gt;").Replace
)

// The server rewrites <!channel> and <url|label> before it reads Markdown, whatever precedes them.
func mattermostEscape(s string) string { return angleEntities(escapeMarkdown(s)) }

func mattermostPayload(e envelope) (object, bool) {
	attachment := object{"fallback": untag(headlineOf(e.Message)), "text": mattermostMarkup.whole(e.Message)}
	payload := object{"attachments": []object{attachment}}
	if e.mention != "" {
		payload["text"] = e.mention
	}
	switch priorityOf(e.Message) {
	case domain.Critical:
		payload["priority"] = object{"priority": "urgent"}
	case domain.Low:
		payload["silent"] = true
	}
	return payload, true
}

func mattermostPlain(e envelope) (object, bool) {
	return object{"text": join("\n", e.mention, mattermostMarkup.whole(e.Message))}, true
}
