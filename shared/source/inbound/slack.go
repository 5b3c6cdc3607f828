package inbound

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/markup"
)

// slackText is a string, or an object that holds one, as Block Kit writes text.
type slackText string

func (t *slackText) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{':
		*t = slackText(decodeLoosely[struct{ Text string }](data).Text)
	case '[':
	default:
		*t = slackText(scalarText(data))
	}
	return nil
}

type slackBlock struct {
	Type, URL string
	Text      slackText
	Fields    []slackText
	Elements  []slackBlock
}

type slackMessage struct {
	Text        slackText
	Username    string
	Blocks      []slackBlock
	Attachments []slackAttachment
}

type slackAttachment struct {
	Pretext, Title, Text, Fallback, Color string
	TitleLink                             string `json:"title_link"`
	AuthorName                            string `json:"author_name"`
	Blocks                                []slackBlock
	Fields                                []struct{ Title, Value slackText }
}

func isSlack(fields object) bool {
	hasParts := func(name string) bool { return firstObject(fields[fields.nameFor(name)]) != nil }
	words := decodeLoosely[slackText](fields[fields.nameFor("text")])
	hasMessage := fields.hasText(fields.nameFor("message")) || fields.hasText(fields.nameFor("body"))
	return fields.title() == "" && (words != "" || !hasMessage && (hasParts("blocks") || hasParts("attachments")))
}

// slackFields are those that parseSlack reads, and those that only say how Slack should show a message.
var slackFields = []string{
	"text", "blocks", "attachments", "username",
	"icon_emoji", "icon_url", "mrkdwn", "link_names", "parse", "unfurl_links", "unfurl_media", "as_user", "token",
}

// parseSlack makes one alert of a message: its first line is the title, and the rest the summary.
func parseSlack(raw json.RawMessage) (Push, error) {
	message := decodeLoosely[slackMessage](raw)
	alert := domain.Alert{Attributes: map[string]domain.Value{}}
	author := message.Username
	parts := append([]string{string(message.Text)}, blockTexts(message.Blocks)...)
	for _, attachment := range message.Attachments {
		parts = append(parts, attachment.texts()...)
		for _, field := range attachment.Fields {
			name := strings.Join(text.Words(string(field.Title)), "_")
			if name != "" {
				setText(alert.Attributes, name, slackPlain(string(field.Value)))
			}
		}
		setText(alert.Attributes, "color", attachment.Color)
		alert.URL = cmp.Or(alert.URL, attachment.TitleLink)
		author = cmp.Or(attachment.AuthorName, author)
	}
	others := objectOf(raw)
	for _, name := range slackFields {
		others.take(name)
	}
	alert.URL = cmp.Or(alert.URL, firstLink(scalarText(others["url"])))
	addAttributes(alert.Attributes, others)

	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	whole := strings.Join(slices.Compact(parts), "\n") // the text often repeats the first block, for notifications
	alert.Title, alert.Summary = headline(slackPlain(whole))
	if text.Line(alert.Title+alert.Summary) == "" {
		return Push{}, domain.ErrInvalid.Errorf(`the message has no text; send one like {"text": "Disk almost full"}`)
	}
	alert.URL = cmp.Or(alert.URL, markup.Unescape(linkIn(whole)))
	alert.Authors = []string{author}
	return Push{Alerts: []Pushed{{Alert: alert}}, Reply: "ok"}, nil
}

func (a slackAttachment) texts() []string {
	texts := append([]string{a.Title, a.Pretext, a.Text}, blockTexts(a.Blocks)...)
	if strings.Join(texts, "") == "" {
		texts = []string{a.Fallback}
	}
	for _, field := range a.Fields {
		texts = append(texts, joinParts(": ", string(field.Title), string(field.Value)))
	}
	return texts
}

// linkIn returns the first link in a text, bare or in Slack's angle brackets.
func linkIn(text string) string {
	link := anyLink.FindStringSubmatch(text)
	if link == nil {
		return ""
	}
	return cmp.Or(link[1], link[2])
}

func blockTexts(blocks []slackBlock) []string {
	var found []string
	for _, block := range blocks {
		switch block.Type {
		case "actions":
		case "link":
			found = append(found, "<"+block.URL+"|"+cmp.Or(string(block.Text), block.URL)+">")
		case "rich_text_section":
			found = append(found, strings.Join(blockTexts(block.Elements), ""))
		default:
			found = append(found, string(block.Text))
			for _, field := range block.Fields {
				found = append(found, string(field))
			}
			found = append(found, blockTexts(block.Elements)...)
		}
	}
	return found
}

var (
	anyLink      = regexp.MustCompile(`<(https?://[^\s|>]+)|(https?://[^\s<>]*[^\s<>.,;:!?)])`)
	labelled     = regexp.MustCompile(`<(?:https?://|mailto:|[@#!])[^|<>]*\|([^<>]*)>`)
	bareLink     = regexp.MustCompile(`<((?:https?://|[@#])[^\s<>]+)>`)
	broadcast    = regexp.MustCompile(`<!(here|channel|everyone)>`)
	markdownLink = regexp.MustCompile(`\[([^\[\]]+)\]\(https?://[^\s()]+\)`)
	bold         = regexp.MustCompile(`(^|[\s(])\*{1,2}([^\s*](?:[^*\n]*[^\s*])?)\*{1,2}\B`)
)

// slackPlain removes the markup of links, mentions and bold text, and Slack's three escapes.
func slackPlain(s string) string {
	for _, markup := range []*regexp.Regexp{labelled, bareLink, markdownLink} {
		s = markup.ReplaceAllString(s, "$1")
	}
	s = bold.ReplaceAllString(broadcast.ReplaceAllString(s, "@$1"), "$1$2")
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "```", "").Replace(s)
}
