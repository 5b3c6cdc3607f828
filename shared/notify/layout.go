package notify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf16"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// How many characters of each text a chat message shows.
const (
	titleLength       = 250
	listedTitleLength = 120
	summaryLength     = 300
	sourceLength      = 60
	reasonLength      = 200
)

// listedLinkBytes keeps one link from crowding the other alerts out of a list. The list's page has it.
const listedLinkBytes = 1000

// The fixed words of a message.
const (
	upLabel     = "👍 More like this"
	downLabel   = "👎 Less like this"
	heldHeading = "The best of what was held"
)

// object is a JSON object in a service's own shape.
type object = map[string]any

// fit returns the body of the most of m that render can hold. render gets tidy text and links.
// Alerts go from the end into More; a lone alert loses its summary, then its link, but never its thumbs.
func fit(m Message, maxBytes int, render func(Message) (payload object, fits bool)) []byte {
	m = tidy(m)
	for {
		payload, fits := render(m)
		var body bytes.Buffer
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // six bytes for each < would count against the limits
		_ = encoder.Encode(payload)  // strings, numbers and booleans always encode
		if fits && body.Len() <= maxBytes {
			return body.Bytes()
		}
		item, single := m.Single()
		switch last := len(m.Items) - 1; {
		case single && item.Summary != "":
			m.Items[0].Summary = ""
		case single && item.URL != "":
			m.Items[0].URL = ""
		case single || last < 0:
			return body.Bytes() // the service will say what it makes of it
		default:
			if !m.Items[last].Held {
				m.More++
			}
			m.Items = m.Items[:last]
		}
	}
}

func tidy(m Message) Message {
	short := func(s string, n int) string { return text.Shorten(text.Line(s), n) }
	length := listedTitleLength
	_, single := m.Single()
	if single {
		length = titleLength
	} else if m.Type != TypeDigest {
		m.Type = TypeRolledUp // a list stays one when fit cuts it to a single item
	}
	m.Heading, m.MoreURL = cmp.Or(short(m.Heading, listedTitleLength), "FeedMe"), tidyLink(m.MoreURL)
	m.Items = slices.Clone(m.Items)
	for i, item := range m.Items {
		m.Items[i] = Item{
			Title:  cmp.Or(short(item.Title, length), short(item.Summary, length), "(no title)"),
			Source: short(item.Source, sourceLength), Summary: short(item.Summary, summaryLength), Reason: short(item.Reason, reasonLength),
			URL: tidyLink(item.URL), Up: tidyLink(item.Up), Down: tidyLink(item.Down), Held: item.Held,
		}
		if !single && len(entities(m.Items[i].URL)) > listedLinkBytes {
			m.Items[i].URL = ""
		}
		if m.Items[i].Summary == m.Items[i].Title {
			m.Items[i].Summary = ""
		}
	}
	return m
}

// tidyLink returns an http(s) link in which nothing can end a link in any service's markup, or "".
func tidyLink(link string) string {
	u, ok := parseWeb(link)
	if !ok || strings.ContainsAny(u.Host, `"'<>()*`) {
		return ""
	}
	u.User = nil
	origin := u.Scheme + "://" + u.Host
	u.Scheme, u.Host = "", ""
	safe := []byte(origin)
	for _, b := range []byte(u.String()) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"'<>()[]{}|\\^`*", b) >= 0 {
			safe = fmt.Appendf(safe, "%%%02X", b)
		} else {
			safe = append(safe, b)
		}
	}
	if len(safe) > domain.MaxURLBytes {
		return ""
	}
	return string(safe)
}

// dotted reports whether a link's host has a dot. Discord and Telegram take no other host for a
// link's, and refuse the whole message if one is in a button.
func dotted(link string) bool {
	u, ok := parseWeb(link)
	return ok && strings.Contains(u.Hostname(), ".") && !strings.Contains(u.Hostname(), ":")
}

// buttonSafe reports whether every service will take the link in a button.
func buttonSafe(link string) bool {
	u, _ := parseWeb(link)
	if !dotted(link) || len(link) > 512 || under(u, "localhost") {
		return false
	}
	_, err := netip.ParseAddr(u.Hostname())
	return err != nil
}

func (item Item) hasThumbs() bool { return item.Up != "" && item.Down != "" }

// byline says where an alert is from and why it was sent.
func (item Item) byline() string { return join(" · ", item.Source, item.Reason) }

// headline is what a phone shows of the message.
func (m Message) headline() string {
	if item, ok := m.Single(); ok {
		return item.Title
	}
	return m.Heading
}

// startsHeld reports whether item i is the first of the held ones.
func (m Message) startsHeld(i int) bool { return m.Items[i].Held && (i == 0 || !m.Items[i-1].Held) }

// moreLabel is the last line of a list, which links to MoreURL. It is empty if there is nothing to say.
func (m Message) moreLabel() string {
	switch {
	case m.More > 0:
		return fmt.Sprintf("and %d more", m.More)
	case m.MoreURL != "":
		return "See all"
	}
	return ""
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

// units is the length of s in UTF-16, the strictest way in which a service counts characters.
func units(s string) int { return len(utf16.Encode([]rune(s))) }
