package examples

import (
	"fmt"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// An entry is what a file says of one thing, as plain text.
type entry struct {
	title, summary, url string
}

// doiURL returns the address of a DOI, which files give with or without one.
func doiURL(doi string) string {
	if strings.HasPrefix(doi, "10.") {
		return "https://doi.org/" + doi
	}
	return doi
}

type collector struct {
	found   Found
	seen    map[string]bool // by id
	entries int
	// broken counts the entries that cannot be read, and causes describes the first few.
	broken int
	causes []string
	// total is how many entries the pages of an API say that there are, and paged is how many they hold.
	total, paged int
}

// maxEntries counts repeats and wordless entries too, which bounds the time that a file can take.
const maxEntries = 3 * domain.MaxExamples

// count notes one more entry, and refuses one too many.
func (c *collector) count() error {
	c.entries++
	if c.entries > maxEntries {
		return errTooMany
	}
	return nil
}

// leaveOut notes an entry that cannot be read. Finding its line takes time, so only the first few are described.
func (c *collector) leaveOut(describe func() string) error {
	const mostNamed = 5
	c.broken++
	if len(c.causes) < mostNamed {
		c.causes = append(c.causes, describe())
	}
	return c.count()
}

// problems tells a user what the file has or promises, and did not give.
func (c *collector) problems() []string {
	var told []string
	for _, cause := range c.causes {
		told = append(told, "Left out: "+cause+".")
	}
	if more := c.broken - len(c.causes); more > 0 {
		told = append(told, fmt.Sprintf("Left out %d more that cannot be read.", more))
	}
	if c.total > c.paged {
		told = append(told, fmt.Sprintf("The file has %d of %d entries, so it lacks %d; "+
			"export them with a larger limit, or add the other pages.", c.paged, c.total, c.total-c.paged))
	}
	return told
}

// add makes an example of an entry. Its text is tidied and shortened as an alert's is, so that the two compare.
func (c *collector) add(e entry) error {
	if err := c.count(); err != nil {
		return err
	}
	if isLink(e.title) {
		e.title = ""
	}
	if len(text.Words(text.Shorten(e.title, 100)+" "+text.Shorten(e.summary, 100))) == 0 {
		c.found.Wordless++
		return nil
	}
	example := Of(feed.Tidy(domain.Alert{Title: e.title, Summary: e.summary, URL: e.url}))
	if c.seen[example.ID] {
		return nil
	}
	if len(c.seen) == domain.MaxExamples {
		return errTooMany
	}
	c.seen[example.ID] = true
	c.found.Examples = append(c.found.Examples, example)
	return nil
}

var link = regexp.MustCompile(`^\s*(https?://|www\.|10\.\d{4,}/)\S+\s*$`)

func isLink(s string) bool { return link.MatchString(s) }

// identify gives a paper the same id in each format that it is exported to. Those differ in case, dashes, quotation
// marks and the spelling of formulas, so it takes the title's words and only the first of the summary's.
// The signs that tell C from C++ and C# count as words.
func identify(title, summary string) string {
	const summaryWords = 8
	first := text.Words(text.Shorten(summary, 200))
	first = first[:min(len(first), summaryWords)]
	titleWords := text.Words(signs.Replace(title))
	return domain.HashID(16, strings.Join(titleWords, " "), strings.Join(first, " "))
}

var signs = strings.NewReplacer("+", " plus ", "#", " sharp ")
