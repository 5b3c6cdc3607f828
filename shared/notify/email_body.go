package notify

import (
	"fmt"
	"strings"
)

// alertsText writes the text part of a mail. Each link has a line of its own, where every mail program finds it.
func alertsText(m Message) string {
	var paragraphs []string
	if _, single := m.Single(); !single {
		paragraphs = append(paragraphs, m.Heading)
	}
	for i, item := range m.Items {
		if startsHeld(m, i) {
			paragraphs = append(paragraphs, CheckInHeading)
		}
		if item.Under != "" {
			item.Title = tellingMark + item.Title
		}
		thumbs := join("\n", labelled(upLabel, item.Up), labelled(downLabel, item.Down))
		head := join("\n", item.Title, bylineOf(item), item.URL)
		paragraphs = append(paragraphs, join("\n\n", head, item.Summary, thumbs))
	}
	paragraphs = append(paragraphs, join("\n",
		labelled(noneLabel, m.NoneURL),
		labelled(moreLabel(m), m.MoreURL),
		heldNote(m),
		labelled(teachLabel, m.TeachURL),
		labelled("Unsubscribe", m.UnsubscribeURL),
	))
	return join("\n\n\n", paragraphs...) + "\n"
}

func labelled(label, url string) string {
	if url == "" {
		return ""
	}
	return label + ": " + url
}

// alertsView is what the template "alerts" shows.
type alertsView struct {
	Title string
	// Heading is empty for a single alert.
	Heading string
	// Preview is what an inbox shows beside the subject.
	Preview        string
	Entries        []entryView
	NoneURL        string
	MoreLabel      string
	MoreURL        string
	HeldNote       string
	TeachURL       string
	UnsubscribeURL string
}

// alertsHTML writes the HTML part of a mail.
func alertsHTML(m Message) string {
	view := alertsView{
		Title:          headlineOf(m),
		NoneURL:        m.NoneURL,
		MoreLabel:      moreLabel(m),
		MoreURL:        m.MoreURL,
		HeldNote:       heldNote(m),
		TeachURL:       m.TeachURL,
		UnsubscribeURL: m.UnsubscribeURL,
	}
	var titles []string
	for i, item := range m.Items {
		entry := newEntryView(item)
		if startsHeld(m, i) {
			entry.Section = CheckInHeading
		}
		if len(m.Items) > 1 {
			entry.Byline = originOf(item) // the reason would be the same line under every title
		}
		if last := len(view.Entries) - 1; item.Under != "" && last >= 0 {
			view.Entries[last].Tellings = append(view.Entries[last].Tellings, entry)
			continue
		}
		view.Entries = append(view.Entries, entry)
		titles = append(titles, item.Title)
	}

	const previewLength = 150
	if item, single := m.Single(); single {
		view.Preview = shortLine(item.Summary, previewLength)
	} else {
		view.Heading = m.Heading
		view.Preview = shortLine(strings.Join(titles, separator), previewLength)
	}
	return renderHTML("alerts", view)
}

// confirmationView is what a confirming mail says.
type confirmationView struct {
	User string
	URL  string
}

func confirmationText(view confirmationView) string {
	return fmt.Sprintf("To get FeedMe's alerts at this address, open this link and press Confirm:\n\n%s\n\n"+
		"The user “%s” asked for this. If that is not you, ignore this mail, and no alerts will come.\n",
		view.URL, view.User)
}
