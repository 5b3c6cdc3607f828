package notify

import (
	"fmt"
	"slices"
	"strings"

	"feedme/shared/internal/text"
)

// The fixed words of a message.
const (
	upLabel    = "👍 More like this"
	downLabel  = "👎 Less like this"
	noneLabel  = "👎 None of these"
	sentBefore = "sent earlier"
	// tellingMark starts the line of a story's later telling.
	tellingMark = "↳ "
	teachLabel  = "Teach your filter"
	// separator stands between the short parts of a line.
	separator = " · "
)

// CheckInHeading introduces a check-in, alone or in a digest.
const CheckInHeading = "Check-in: did you want any of these held alerts?"

// namedAuthors is how many authors a message names before it counts the rest.
const namedAuthors = 6

// authorNames names an alert's first authors and counts the others, since a paper can have hundreds.
func authorNames(item Item) string {
	if len(item.Authors) <= namedAuthors+1 {
		return strings.Join(item.Authors, ", ")
	}
	named := strings.Join(item.Authors[:namedAuthors], ", ")
	return fmt.Sprintf("%s and %d others", named, len(item.Authors)-namedAuthors)
}

// originOf says who wrote an alert and where it is from.
func originOf(item Item) string {
	if item.SentBefore {
		return join(separator, item.Source, sentBefore)
	}
	return join(separator, authorNames(item), item.Source)
}

// bylineOf says where an alert is from and why it was sent.
func bylineOf(item Item) string { return join(separator, originOf(item), item.Reason) }

// headlineOf is what a phone shows of the message.
func headlineOf(m Message) string {
	if item, ok := m.Single(); ok {
		return item.Title
	}
	return m.Heading
}

// startsHeld reports whether item i is the first of a digest's check-in.
func startsHeld(m Message, i int) bool {
	return m.Type == TypeDigest && m.Items[i].Held && (i == 0 || !m.Items[i-1].Held)
}

// moreLabel is the text of a list's link to MoreURL. It is empty if there is nothing to say.
func moreLabel(m Message) string {
	switch {
	case m.More > 0:
		return fmt.Sprintf("and %d more", m.More)
	case m.Type == TypeCheckIn && m.MoreURL != "":
		return "Answer on one page"
	case m.MoreURL != "":
		return "See all"
	}
	return ""
}

// heldNote says how many alerts a digest leaves out because the filter held them.
func heldNote(m Message) string {
	if m.HeldCount == 0 {
		return ""
	}
	return "Your filter held " + text.Plural(m.HeldCount, "alert")
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(withoutEmpty(parts...), separator)
}

func withoutEmpty(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}
