// Package phrase puts the API's answers into the sentences that both the command line and the pages show. It is apart
// from package wire so that a program which uses the client links no text tables.
package phrase

import (
	"fmt"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

// ExamplesAdded tells a user what came of adding examples.
func ExamplesAdded(e wire.ExamplesAdded) string {
	told := "Added " + text.Plural(e.Added, "example") + "."
	if len(e.Titles) > 0 {
		quoted := make([]string, len(e.Titles))
		for i, title := range e.Titles {
			quoted[i] = "“" + text.Shorten(title, 60) + "”"
		}
		if e.Added > len(e.Titles) {
			told += " The first are"
		}
		told += " " + strings.Join(quoted, ", ") + "."
	}
	if e.Known > 0 {
		told += fmt.Sprintf(" You had %d already.", e.Known)
	}
	if e.Wordless > 0 {
		told += fmt.Sprintf(" Left out %d with no title or summary.", e.Wordless)
	}
	for _, problem := range e.Problems {
		told += " " + problem
	}
	return told
}

// ReaderConnected tells a user who has just connected a reader what they have, and what happens next.
func ReaderConnected(r wire.Reader) string {
	next := "From now on, FeedMe marks read the new entries that it holds."
	if r.Mode == domain.Shadow {
		next = "In shadow mode, FeedMe changes nothing there."
	}
	return fmt.Sprintf("%s is connected, with %s and %s to learn from. %s",
		r.Product, text.Plural(r.Feeds, "feed"), text.Plural(r.Examples+r.StarsWaiting, "star"), next)
}
