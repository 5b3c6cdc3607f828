package notify

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"feedme/shared/domain"
)

const (
	// maxListed is the most alerts in any one message.
	maxListed = 100
	// chatSummaryLength keeps a single alert short enough for a channel. A digest is read, so it shows more.
	chatSummaryLength = 300
	// digestSummaryLength is the least summary that Capacity leaves room for in a digest.
	digestSummaryLength = 120
	// shortestSummary is the length under which the start of a summary says nothing.
	shortestSummary = 40
)

// object is a JSON object in a service's own shape.
type object = map[string]any

// envelope is a tidy message on its way to one chat.
type envelope struct {
	Message
	to domain.Destination
	// mention is the markup that notifies whom the destination's owner named, if the message is critical.
	mention string
}

// layout is how a chat service shows messages. Its functions report whether the payload is within the
// service's limits, and are called again with less if it is not.
type layout struct {
	maxBytes int
	// payload makes the usual form of a message.
	payload func(e envelope) (payload object, fits bool)
	// plain makes the plainest form, which is only text.
	plain func(e envelope) (payload object, fits bool)
}

// render returns the body for a tidy message, and whether the service would take it.
func (k Kind) render(to domain.Destination, m Message) (body []byte, fits bool) {
	makePayload := k.layout.payload
	if m.Plain {
		makePayload = k.layout.plain
	}
	payload, fits := makePayload(envelope{Message: m, to: to, mention: k.mention(to, m)})
	body = encode(payload)
	return body, fits && len(body) <= k.layout.maxBytes
}

// encode returns the JSON of a payload, or of a part of one.
func encode(payload object) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false) // six bytes for each < would count against the limits
	_ = encoder.Encode(payload)  // strings, numbers and booleans always encode
	return buffer.Bytes()
}

// fits reports whether the service would take a tidy message as it is.
func (k Kind) fits(to domain.Destination, m Message) bool {
	switch {
	case k.Name == domain.Email:
		return mailFits(m)
	case k.layout.payload == nil:
		return true
	}
	_, fits := k.render(to, m)
	return fits
}

// fit returns as much of a tidy message as the service takes. Summaries shrink first. Then a list loses
// alerts from its end, and a single alert loses its link, but never its thumbs.
func (k Kind) fit(to domain.Destination, m Message) Message {
	longest := k.longestSummary(m)
	if whole := withSummaries(m, longest); k.fits(to, whole) {
		return whole
	}
	bare := withSummaries(m, 0)
	if k.fits(to, bare) {
		length := largest(longest, func(length int) bool { return k.fits(to, withSummaries(m, length)) })
		return withSummaries(m, length)
	}
	if _, single := m.Single(); single {
		bare.Items[0].URL = ""
		return bare
	}
	count := largest(len(m.Items), func(count int) bool { return k.fits(to, keepFirst(bare, count)) })
	return keepFirst(bare, count)
}

// longestSummary is how much of each summary a message shows if there is room.
func (k Kind) longestSummary(m Message) int {
	switch {
	case isDetailed(m) || k.Name == domain.Email:
		return summaryLength
	case m.Type == TypeRolledUp:
		return 0
	}
	return chatSummaryLength
}

// Capacity returns how many of a list's first items one message to a destination can show, and at least one.
// Send counts any others under "and N more", so a caller who must name them all sends them next.
func Capacity(to domain.Destination, m Message) int {
	kind := KindOf(to.Kind)
	m.Items = m.Items[:min(len(m.Items), maxListed)]
	m = tidy(m)
	m = withSummaries(m, min(kind.longestSummary(m), digestSummaryLength))

	// The caller may still change the heading and the count, so there must be room for the longest.
	m.Heading = strings.Repeat("W", headingLength)
	m.More = math.MaxInt32 / 2
	count := largest(len(m.Items), func(count int) bool { return kind.fits(to, keepFirst(m, count)) })
	return max(count, 1)
}

// withSummaries returns a copy of a message whose summaries have at most so many characters.
func withSummaries(m Message, length int) Message {
	m.Items = slices.Clone(m.Items)
	for i, item := range m.Items {
		m.Items[i].Summary = ""
		if length >= shortestSummary {
			m.Items[i].Summary = shortenSummary(item.Summary, length)
		}
	}
	return m
}

// largest returns the largest n up to most for which ok holds, or zero. Ok must hold for all smaller n too.
func largest(most int, ok func(n int) bool) int {
	return sort.Search(most, func(i int) bool { return !ok(i + 1) })
}

// pack joins paragraphs into as few texts of at most limit characters as it can. It reports false if one
// paragraph alone is too long.
func pack(paragraphs []string, separator string, limit int) (texts []string, fits bool) {
	fits = true
	for _, paragraph := range paragraphs {
		if units(paragraph) > limit {
			fits = false
		}
		last := len(texts) - 1
		if last >= 0 && units(texts[last])+units(separator)+units(paragraph) <= limit {
			texts[last] += separator + paragraph
		} else {
			texts = append(texts, paragraph)
		}
	}
	return texts, fits
}

// units is the length of s in UTF-16, the strictest way in which a service counts characters.
func units(s string) int {
	length := 0
	for _, r := range s {
		length += utf16.RuneLen(r)
	}
	return length
}
