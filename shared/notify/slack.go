package notify

import (
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
)

// slack posts to an incoming webhook. Given its app's signing secret, its thumbs are buttons (slack_buttons.go).
// Otherwise they are text links, because even a link button shows a warning when no app answers it.
var slack = Kind{
	Name:        domain.Slack,
	Label:       "Slack",
	Help:        "Add an incoming webhook to a Slack app. Its address begins https://hooks.slack.com/services/.",
	MentionHelp: "Write @here, @channel, or the ID of a member or group, such as U024BE7LH.",
	Pace:        time.Second,
	OneTap:      true,

	owns:  func(address *url.URL) bool { return under(address, "hooks.slack.com", "hooks.slack-gov.com") },
	check: checkSlack,
	mentions: []mentionForm{
		mentionAs(`@(here|channel|everyone)`, "<!$1>"),
		mentionAs(`@?([UW][A-Z0-9]{6,})`, "<@$1>"),
		mentionAs(`@?(S[A-Z0-9]{6,})`, "<!subteam^$1>"),
	},
	layout: layout{maxBytes: slackMessageLimit, payload: slackPayload, plain: slackPlain},
	goneSigns: []string{
		"invalid_token", "channel_not_found", "channel_is_archived", "no_service", "no_team", "team_disabled",
		"user_not_found",
	},
}

const (
	slackTextLimit  = 3000
	slackBlockLimit = 50
	// slackMessageLimit is not documented, but Slack has answered msg_blocks_too_long from 11,000 characters on.
	slackMessageLimit = 10_900
)

var slackMarkup = markup{
	escape:   slackEscape,
	anchor:   func(label, url string) string { return "<" + entities(url) + "|" + slackEscape(label) + ">" },
	bareLink: func(url string) string { return "<" + entities(url) + ">" },
	bold:     [2]string{"*", "*"},
}

func slackEscape(s string) string { return entities(unmention(lookalike(s))) }

func checkSlack(to domain.Destination, address *url.URL) error {
	if strings.HasPrefix(to.SigningSecret, "xox") || strings.HasPrefix(to.SigningSecret, "xapp-") {
		return domain.ErrInvalid.Errorf("that is one of the Slack app's tokens: " +
			"give the Signing Secret from its Basic Information page")
	}
	if strings.HasPrefix(address.Path, "/triggers/") || strings.HasPrefix(address.Path, "/workflows/") {
		return domain.ErrInvalid.Errorf("this address starts a Slack workflow, which cannot show FeedMe's messages: " +
			"add an incoming webhook to a Slack app and use its address, which has /services/ in it")
	}
	return nil
}

func slackPayload(e envelope) (object, bool) {
	k := slackMarkup
	var blocks []object
	fits := true
	addSections := func(gap string, paragraphs ...string) {
		texts, ok := pack(withoutEmpty(paragraphs...), gap, slackTextLimit)
		fits = fits && ok
		for _, text := range texts {
			marked := object{"type": "mrkdwn", "text": text, "verbatim": true}
			blocks = append(blocks, object{"type": "section", "text": marked})
		}
	}
	buttons := hasSlackButtons(e.to)
	addButtons := func(item Item) {
		if hasThumbs(item) {
			blocks = append(blocks, slackThumbs(linkToken(item), domain.VoteCount{}, false))
		}
	}

	item, single := e.Single()
	switch {
	case single:
		addSections("\n", e.mention, k.title(item))
		if item.Summary == "" || writtenLink.MatchString(item.Summary) {
			addSections("\n", k.summary(item))
		} else { // plain text has no links, but keeps every character as it is
			blocks = append(blocks, object{"type": "section", "text": slackPlainText(item.Summary)})
		}
		if byline := bylineOf(item); byline != "" {
			blocks = append(blocks, object{"type": "context", "elements": []object{slackPlainText(byline)}})
		}
		if buttons {
			addButtons(item)
		} else {
			addSections("\n", k.thumbs(item, upLabel, downLabel))
		}
	case buttons:
		addSections("\n", e.mention, k.heading(e.Message))
		for i, item := range e.Items {
			addSections(gapBetweenItems(e.Message), k.entry(e.Message, i, "")...)
			addButtons(item)
		}
		if e.NoneURL != "" {
			blocks = append(blocks, slackNone(e.Message))
		}
		addSections(gapBetweenItems(e.Message), k.closing(e.Message)...)
	default:
		addSections("\n", e.mention, k.heading(e.Message))
		addSections(gapBetweenItems(e.Message), k.list(e.Message)...)
	}

	payload := slackText(join(" ", e.mention, slackEscape(headlineOf(e.Message))))
	payload["blocks"] = blocks
	if buttons && len(encode(payload))+slackRoomForVotes > slackMessageLimit {
		fits = false
	}
	return payload, fits && len(blocks) <= slackBlockLimit
}

func slackPlain(e envelope) (object, bool) {
	return slackText(join("\n", e.mention, slackMarkup.whole(e.Message))), true
}

func slackPlainText(text string) object {
	return object{"type": "plain_text", "text": untag(text), "emoji": false}
}

func slackText(text string) object {
	return object{"text": text, "unfurl_links": false, "unfurl_media": false}
}
