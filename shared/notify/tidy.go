package notify

import (
	"cmp"
	"strings"

	"feedme/shared/internal/text"
	"feedme/shared/notify/link"
)

// How many characters of each text a message shows at most. Sources keep no more of a title or summary.
const (
	titleLength   = 300
	summaryLength = 2000
	headingLength = 120
	authorLength  = 40
	sourceLength  = 60
	reasonLength  = 200
)

// listedLinkBytes keeps one link from crowding the other alerts out of a list. The list's page has it.
const listedLinkBytes = 1000

// tidy returns a copy of a message in which each text is one bounded line, and each link is safe in any markup.
func tidy(m Message) Message {
	_, single := m.Single()
	if !single && !isDetailed(m) {
		m.Type = TypeRolledUp // so that a list stays one when it is cut to a single item
	}
	m.Heading = cmp.Or(shortLine(m.Heading, headingLength), "FeedMe")
	m.MoreURL = tidyLink(m.MoreURL)
	m.NoneURL = tidyLink(m.NoneURL)
	m.TeachURL = tidyLink(m.TeachURL)

	items := make([]Item, len(m.Items))
	for i, item := range m.Items {
		item = tidyItem(asInStory(item))
		if m.Plain {
			item = plainItem(item)
		}
		if !single && len(entities(item.URL)) > listedLinkBytes {
			item.URL = ""
		}
		items[i] = item
	}
	m.Items = items
	return m
}

func tidyItem(item Item) Item {
	item.Summary = shortLine(item.Summary, summaryLength)
	item.Title = cmp.Or(shortLine(item.Title, titleLength), text.Shorten(item.Summary, titleLength), "(no title)")
	if item.Summary == item.Title {
		item.Summary = ""
	}
	switch {
	case isCritical(item):
		item.Title = "🚨 " + item.Title
	case item.Resolved:
		item.Title = "✅ " + item.Title
	}

	authors := make([]string, len(item.Authors))
	for i, author := range item.Authors {
		authors[i] = shortLine(author, authorLength)
	}
	item.Authors = withoutEmpty(authors...)
	item.Source = shortLine(item.Source, sourceLength)
	item.Reason = shortLine(item.Reason, reasonLength)
	item.URL = tidyLink(item.URL)
	item.Up = tidyLink(item.Up)
	item.Down = tidyLink(item.Down)
	return item
}

// asInStory leaves of a later telling its title, link and source. Its story is rated once, by the thumbs above it.
func asInStory(item Item) Item {
	switch {
	case item.Under != "":
		return Item{
			AlertID: item.AlertID, Under: item.Under, Title: item.Title, URL: cmp.Or(item.Alert.URL, item.URL),
			Source: item.Source, Priority: item.Priority,
		}
	case item.SentBefore:
		item.Summary = ""
		item.Authors = nil
	}
	return item
}

// plainItem drops all outside text but the title, since any of it may be what a service refused.
// The title then leads to the alert's own page, which has the rest.
func plainItem(item Item) Item {
	item.Summary = ""
	item.Authors = nil
	item.Source = ""
	item.Reason = ""
	if hasThumbs(item) {
		item.URL = strings.TrimSuffix(item.Up, "/"+string(link.Up))
	}
	return item
}

func shortLine(s string, length int) string { return text.Shorten(text.Line(s), length) }
