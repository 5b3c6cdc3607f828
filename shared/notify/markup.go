package notify

import (
	"slices"
	"strings"
)

// markup is a service's way of writing formatted text. Its methods write the parts of a tidy message.
type markup struct {
	// escape makes outside text inert.
	escape func(text string) string
	// anchor writes a link, and escapes its label.
	anchor func(label, url string) string
	// bareLink, if set, writes a link that is its own label.
	bareLink func(url string) string
	// bold stands before and after what is already markup.
	bold [2]string
}

var htmlMarkup = markup{escape: htmlEscape, anchor: htmlLink, bold: [2]string{"<b>", "</b>"}}

// plainMarkup writes no formatting, and each link after its label.
func plainMarkup(escape func(string) string) markup {
	return markup{
		escape:   escape,
		anchor:   func(label, url string) string { return escape(label) + " " + escape(url) },
		bareLink: escape,
	}
}

// link writes a link, or only its label if there is nowhere to go.
func (k markup) link(label, url string) string {
	if url == "" {
		return k.prose(label)
	}
	return k.anchor(label, url)
}

// prose writes outside text so that the links in it work, and all else is inert.
func (k markup) prose(text string) string {
	var marked strings.Builder
	for _, part := range splitLinks(text) {
		switch {
		case part.url == "":
			marked.WriteString(k.escape(part.text))
		case k.bareLink != nil:
			marked.WriteString(k.bareLink(part.url))
		default:
			marked.WriteString(k.anchor(part.text, part.url))
		}
	}
	return marked.String()
}

func (k markup) strong(marked string) string { return k.bold[0] + marked + k.bold[1] }

func (k markup) title(item Item) string { return k.strong(k.link(item.Title, item.URL)) }

func (k markup) summary(item Item) string { return k.prose(item.Summary) }

func (k markup) thumbs(item Item, up, down string) string {
	if !hasThumbs(item) {
		return ""
	}
	return k.link(up, item.Up) + separator + k.link(down, item.Down)
}

// whole writes all of a message as one text, with its thumbs as links.
func (k markup) whole(m Message) string {
	item, single := m.Single()
	if single {
		thumbs := k.thumbs(item, upLabel, downLabel)
		return join("\n\n", k.title(item), k.summary(item), k.escape(bylineOf(item)), thumbs)
	}
	return join(gapBetweenItems(m), k.heading(m), join(gapBetweenItems(m), k.list(m)...))
}

func (k markup) heading(m Message) string { return k.strong(k.escape(m.Heading)) }

// list writes a roll-up or a digest without its heading: a paragraph for each alert, and then the closing ones.
func (k markup) list(m Message) []string {
	var paragraphs []string
	for i, item := range m.Items {
		paragraphs = append(paragraphs, k.entry(m, i, k.thumbs(item, "👍", "👎"))...)
	}
	if m.NoneURL != "" {
		paragraphs = append(paragraphs, k.link(noneLabel, m.NoneURL))
	}
	return append(paragraphs, k.closing(m)...)
}

// entry writes the paragraph of a list's item i, after any heading that stands before it. Thumbs are markup already.
func (k markup) entry(m Message, i int, thumbs string) []string {
	var paragraphs []string
	if startsHeld(m, i) {
		paragraphs = append(paragraphs, k.strong(CheckInHeading))
	}
	item := m.Items[i]
	if item.Under != "" {
		return append(paragraphs, tellingMark+join(separator, k.link(item.Title, item.URL), k.escape(item.Source)))
	}
	if isDetailed(m) {
		details := join(separator, k.escape(originOf(item)), thumbs)
		return append(paragraphs, join("\n", k.title(item), details, k.summary(item)))
	}
	line := join(separator, k.link(item.Title, item.URL), k.escape(item.Source), thumbs)
	return append(paragraphs, "• "+line)
}

// closing writes the end of a list: the link to all of it, how many alerts were held, and the link to Teach.
func (k markup) closing(m Message) []string {
	teach := ""
	if m.TeachURL != "" {
		teach = k.link(teachLabel, m.TeachURL)
	}
	more := k.link(moreLabel(m), m.MoreURL)
	return withoutEmpty(more, join(separator, heldNote(m), teach))
}

// listAsText writes a list without its heading and its links, for a service that shows only plain text.
func listAsText(m Message) string {
	m.MoreURL = ""
	m.NoneURL = ""
	m.TeachURL = ""
	m.Items = slices.Clone(m.Items)
	for i := range m.Items {
		m.Items[i].URL = ""
		m.Items[i].Up = ""
	}
	return join(gapBetweenItems(m), plainMarkup(verbatim).list(m)...)
}

// gapBetweenItems stands between the paragraphs of a list.
func gapBetweenItems(m Message) string {
	if isDetailed(m) {
		return "\n\n"
	}
	return "\n"
}
