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
		*t = slackText(new(reader).one("", data))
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
	Text              slackText
	Username, Channel string
	Blocks            []slackBlock
	Attachments       []struct {
		Pretext, Title, Text, Fallback, Color string
		TitleLink                             string `json:"title_link"`
		AuthorName                            string `json:"author_name"`
		Blocks                                []slackBlock
		Fields                                []struct{ Title, Value slackText }
	}
}

// parseSlack makes one alert of a message: its first line is the title, and the rest the summary.
func parseSlack(raw json.RawMessage) (Push, error) {
	message := decodeLoosely[slackMessage](raw)
	alert := domain.Alert{Attributes: map[string]domain.Value{}}
	parts, author := append([]string{string(message.Text)}, blockTexts(message.Blocks)...), message.Username
	for _, a := range message.Attachments {
		content := append([]string{a.Title, a.Pretext, a.Text}, blockTexts(a.Blocks)...)
		if strings.Join(content, "") == "" {
			content = []string{a.Fallback}
		}
		parts = append(parts, content...)
		for _, field := range a.Fields {
			name, value := string(field.Title), string(field.Value)
			parts = append(parts, strings.TrimPrefix(name+": "+value, ": "))
			setText(alert.Attributes, strings.Join(text.Words(name), "_"), slackPlain(value))
		}
		alert.URL, author = cmp.Or(alert.URL, a.TitleLink), cmp.Or(a.AuthorName, author)
		setText(alert.Attributes, "color", a.Color)
	}
	setText(alert.Attributes, "channel", message.Channel)

	// The text often repeats the first block, for notifications.
	whole := strings.Join(slices.Compact(slices.DeleteFunc(parts, func(s string) bool { return s == "" })), "\n")
	if link := firstLink.FindStringSubmatch(whole); link != nil {
		alert.URL = cmp.Or(alert.URL, markup.Unescape(cmp.Or(link[1], link[2])))
	}
	alert.Title, alert.Summary, _ = strings.Cut(strings.TrimSpace(slackPlain(whole)), "\n")
	if text.Line(alert.Title+alert.Summary) == "" {
		return Push{}, domain.ErrInvalid.Errorf(`the message has no text; send one like {"text": "Disk almost full"}`)
	}
	if text.Shorten(alert.Title, 300) != alert.Title {
		alert.Summary = alert.Title + " " + alert.Summary // so that the end of a long line is not lost
	}
	alert.Authors = []string{author}
	return Push{Alerts: []Pushed{{Alert: alert}}, Reply: "ok"}, nil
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
	firstLink    = regexp.MustCompile(`<(https?://[^\s|>]+)|(https?://[^\s<>]*[^\s<>.,;:!?)])`)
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
