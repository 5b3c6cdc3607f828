package notify

import (
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
)

// teams posts an Adaptive Card to a Workflows webhook. All outside text is in TextRuns, which, unlike
// TextBlocks, are not read as Markdown. OneTap is off, because Microsoft's link scanner runs scripts.
var teams = Kind{
	Name:        domain.Teams,
	Label:       "Microsoft Teams",
	Help:        "In the channel's Workflows, add one that posts webhook alerts to the channel, and copy its address.",
	MentionHelp: "Write a person's sign-in address, such as ada@example.org.",
	// A flow may post 25 cards in five minutes, and has answered 202 before it finds that it cannot.
	Pace: 12 * time.Second,

	owns: func(address *url.URL) bool {
		return under(address, "api.powerplatform.com", "logic.azure.com") || isOfficeConnector(address)
	},
	check:     checkTeams,
	mentions:  []mentionForm{mentionAs(`[\w.+-]+@[\w.-]+`, "<at>$0</at>")},
	layout:    layout{maxBytes: 26_000, payload: teamsPayload, plain: teamsPlain},
	goneSigns: []string{"workflowtriggerisnotenabled", "workflownotfound"},
}

func isOfficeConnector(address *url.URL) bool {
	return under(address, "webhook.office.com", "outlook.office.com", "outlook.office365.com")
}

func checkTeams(_ domain.Destination, address *url.URL) error {
	if isOfficeConnector(address) {
		return domain.ErrInvalid.Errorf("this address is an Office 365 connector, which Microsoft has retired: " +
			"in the channel's Workflows, add one that posts webhook alerts to the channel, and use its address")
	}
	return nil
}

// teamsCard collects the lines and buttons of a card.
type teamsCard struct {
	body    []object
	actions []object
}

func teamsPayload(e envelope) (object, bool) {
	var card teamsCard
	if item, ok := e.Single(); ok {
		card.addAlert(item)
	} else {
		card.addList(e.Message)
	}
	return card.payload(e), true
}

func teamsPlain(e envelope) (object, bool) {
	var card teamsCard
	for line := range strings.Lines(plainMarkup(verbatim).whole(e.Message)) {
		card.addLine(textRun(strings.TrimSpace(line), ""))
	}
	return card.payload(e), true
}

func (c *teamsCard) addAlert(item Item) {
	c.addLine(boldRun(item.Title, item.URL))
	c.addSummary(item)
	c.addLine(subtleRun(bylineOf(item)))
	if hasThumbs(item) {
		c.actions = []object{
			{"type": "Action.OpenUrl", "url": item.Up, "title": upLabel},
			{"type": "Action.OpenUrl", "url": item.Down, "title": downLabel},
		}
	}
}

func (c *teamsCard) addList(m Message) {
	c.addLine(boldRun(m.Heading, ""))
	for i, item := range m.Items {
		if startsHeld(m, i) {
			c.addLine(boldRun(CheckInHeading, ""))
		}
		var thumbs []object
		if hasThumbs(item) {
			thumbs = []object{textRun("👍", item.Up), textRun("👎", item.Down)}
		}
		switch {
		case item.Under != "":
			c.addParts(textRun(tellingMark+item.Title, item.URL), subtleRun(item.Source))
		case isDetailed(m):
			c.addLine(boldRun(item.Title, item.URL))
			c.addParts(append([]object{subtleRun(originOf(item))}, thumbs...)...)
			c.addSummary(item)
		default:
			c.addParts(append([]object{textRun(item.Title, item.URL), subtleRun(item.Source)}, thumbs...)...)
		}
	}
	if m.NoneURL != "" {
		c.addLine(textRun(noneLabel, m.NoneURL))
	}
	c.addLine(textRun(moreLabel(m), m.MoreURL))
	c.addLine(textRun(heldNote(m), ""))
	if m.TeachURL != "" {
		c.addLine(textRun(teachLabel, m.TeachURL))
	}
}

func (c *teamsCard) addSummary(item Item) {
	var runs []object
	for _, part := range splitLinks(item.Summary) {
		runs = append(runs, textRun(part.text, part.url))
	}
	c.addLine(runs...)
}

// addParts adds a line with separators between its runs.
func (c *teamsCard) addParts(parts ...object) {
	var runs []object
	for _, part := range parts {
		if part["text"] == "" {
			continue
		}
		if len(runs) > 0 {
			runs = append(runs, textRun(separator, ""))
		}
		runs = append(runs, part)
	}
	c.addLine(runs...)
}

// addLine adds a line, unless it is empty.
func (c *teamsCard) addLine(runs ...object) {
	if len(runs) > 0 && runs[0]["text"] != "" {
		c.body = append(c.body, object{"type": "RichTextBlock", "inlines": runs})
	}
}

func (c *teamsCard) payload(e envelope) object {
	options := object{"width": "Full"}
	body := c.body
	if e.mention != "" {
		// A mention works only in a TextBlock, and only with an entity that says who is meant.
		var mentioned []object
		for _, name := range mentionedNames(e.to.Mention) {
			person := object{"id": name, "name": name}
			entity := object{"type": "mention", "text": "<at>" + name + "</at>", "mentioned": person}
			mentioned = append(mentioned, entity)
		}
		options["entities"] = mentioned
		body = append([]object{{"type": "TextBlock", "text": e.mention, "wrap": true}}, body...)
	}

	card := object{"type": "AdaptiveCard", "version": "1.2", "msteams": options, "body": body}
	if c.actions != nil {
		card["actions"] = c.actions
	}
	attachment := object{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
	return object{"type": "message", "attachments": []object{attachment}}
}

func textRun(text, link string) object {
	// A card expands {{DATE(…)}} even in a TextRun.
	text = strings.ReplaceAll(untag(text), "{{", "{"+invisible+"{"+invisible)
	run := object{"type": "TextRun", "text": text}
	if link != "" {
		run["selectAction"] = object{"type": "Action.OpenUrl", "url": link}
		run["color"] = "Accent"
	}
	return run
}

func boldRun(text, link string) object {
	run := textRun(text, link)
	run["weight"] = "Bolder"
	return run
}

func subtleRun(text string) object {
	run := textRun(text, "")
	run["isSubtle"] = true
	return run
}
