// Package examples reads the files in which people keep what they like: reference lists, the starred items of a feed
// reader, bookmarks, feeds and plain lines.
//
// Start with [Parse]. It tells the format from the content, since file names and content types are unreliable.
// Each format has a file with a reader, which passes titles and summaries to a collector.
package examples

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
	"feedme/shared/source/markup"
)

// Found is what a file holds.
type Found struct {
	// Examples are distinct, in the file's order, and have no Added time yet.
	Examples []domain.Example
	// Wordless counts the entries that have neither a title nor a summary, such as bare links.
	Wordless int
}

var errTooMany = domain.ErrTooLarge.Errorf(
	"you can have at most %d examples; choose the ones most like what you want now", domain.MaxExamples)

const formats = "BibTeX, RIS, CSL-JSON, a feed reader's starred items, a feed, or one example on each line"

// Parse reads a file of examples, gzipped or not. A file in which it finds none is an error, which names the cause.
func Parse(file []byte) (Found, error) {
	file, err := gunzip(file)
	if err != nil {
		return Found{}, err
	}
	content := plainSpace.Replace(markup.Decode(file, ""))
	read, err := readerFor(file, strings.TrimSpace(content))
	if err != nil {
		return Found{}, err
	}
	c := &collector{seen: map[string]bool{}}
	if err := read(content, c); err != nil {
		return Found{}, err
	}
	switch {
	case len(c.found.Examples) > 0:
		return c.found, nil
	case c.found.Wordless > 0:
		return Found{}, domain.ErrInvalid.Errorf(
			"no entry has a title or a summary; FeedMe learns from words, and does not open links")
	default:
		return Found{}, domain.ErrInvalid.Errorf("there are no examples in it; give %s", formats)
	}
}

// gunzip returns any other file as it is. Compressed, 5,000 abstracts fit in a request to Lambda.
func gunzip(file []byte) ([]byte, error) {
	unpacker, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return file, nil
	}
	unpacked, err := io.ReadAll(io.LimitReader(unpacker, domain.MaxExampleFileBytes+1))
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("the gzip file is cut short or damaged; export it again")
	}
	if len(unpacked) > domain.MaxExampleFileBytes {
		return nil, domain.ErrTooLarge.Errorf("the file holds more than %d MiB; "+
			"give it uncompressed to feedme examples add, which takes larger ones", domain.MaxExampleFileBytes>>20)
	}
	return unpacked, nil
}

// plainSpace undoes what other systems and word processors do to line endings and spaces.
var plainSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// A reader adds the entries of one format to a collector.
type reader func(content string, c *collector) error

var (
	jsonStart      = regexp.MustCompile(`^(\{\s*["}]|\[\s*[{\]]|\[\s*"[^"]*"\s*[,\]])`)
	jsonMember     = regexp.MustCompile(`"title"\s*:\s*"`)
	jsonFeed       = regexp.MustCompile(`"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org`)
	xmlFeed        = regexp.MustCompile(`(?i)^<(\?xml|!--|rss[\s>]|feed[\s>]|rdf:)`)
	bookmarksStart = regexp.MustCompile(`(?i)^<!DOCTYPE NETSCAPE-Bookmark`)
	bibtexEntry    = regexp.MustCompile(`(?m)^[ \t]*@[A-Za-z]+[ \t]*[{(]\s*[^,(){}=]*[,=]`)
	risRecord      = regexp.MustCompile(`(?m)^[ \t]*(TY +[-–—] |PMID- )`)
)

// unsupported are kinds of text that would otherwise be misread as a feed or as plain lines.
var unsupported = []struct {
	start  *regexp.Regexp
	advice string
}{
	{
		regexp.MustCompile(`(?i)^(<[?!][^>]*>\s*)*<opml`),
		"this is a list of feeds (OPML), not of things that you liked; import it under Sources",
	},
	{
		regexp.MustCompile(`(?i)^(<[?!][^>]*>\s*)*<(!doctype html|html)`),
		"this is a web page; give " + formats,
	},
	{
		regexp.MustCompile(`^\{\\rtf`),
		"this is rich text (RTF); save it as plain text",
	},
	{
		regexp.MustCompile(`^(%0 |FN (Clarivate|Thomson))`),
		"this is the tagged format of EndNote or Web of Science; export RIS or BibTeX",
	},
	{
		// The first line has a column of titles, either first or after others.
		regexp.MustCompile(`(?i)^(sep=.\s+)?("?title"?[,;\t]\S|` +
			`[^\n]*[,;\t]"?((article|document|item) )?title"?[,;\t\n])`),
		"this is a table (CSV); export BibTeX or RIS, or save the column of titles alone",
	},
}

// readerFor chooses by the file's text, from which leading space has been cut.
func readerFor(file []byte, content string) (reader, error) {
	if strings.ContainsRune(content, 0) || strings.HasPrefix(content, "%PDF-") {
		return nil, notText(file)
	}
	for _, kind := range unsupported {
		if kind.start.MatchString(content) {
			return nil, domain.ErrInvalid.Errorf("%s", kind.advice)
		}
	}
	isJSON := jsonStart.MatchString(content)
	switch {
	case xmlFeed.MatchString(content), isJSON && jsonFeed.MatchString(content):
		return func(_ string, c *collector) error { return readFeed(file, c) }, nil
	case !utf8.Valid(file) && strings.ContainsRune(content, utf8.RuneError):
		line := lineAt(content, strings.IndexRune(content, utf8.RuneError))
		return nil, domain.ErrInvalid.Errorf("line %d is not UTF-8; save or export the file again as UTF-8", line)
	case isJSON:
		return readJSON, nil
	case bookmarksStart.MatchString(content):
		return readBookmarks, nil
	case risRecord.MatchString(content):
		return readRIS, nil
	case bibtexEntry.MatchString(content):
		return readBibTeX, nil
	case jsonMember.MatchString(content): // JSON after something else, which readJSON will name
		return readJSON, nil
	default:
		return readLines, nil
	}
}

func notText(file []byte) error {
	switch http.DetectContentType(file) {
	case "application/zip":
		return domain.ErrInvalid.Errorf("this is an archive or an Office document; " +
			"unpack it and give the file inside, such as starred.json, or save it as plain text")
	case "application/pdf":
		return domain.ErrInvalid.Errorf("this is a PDF; give its title, or export your library as BibTeX or RIS")
	default:
		return domain.ErrInvalid.Errorf("this is not a text file in UTF-8; give %s", formats)
	}
}

// lineAt returns the number of the line that has a byte.
func lineAt(content string, offset int) int {
	return 1 + strings.Count(content[:min(offset, len(content))], "\n")
}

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
	tidy := feed.Tidy(domain.Alert{Title: e.title, Summary: e.summary, URL: e.url})
	id := identify(tidy.Title, tidy.Summary)
	if c.seen[id] {
		return nil
	}
	if len(c.seen) == domain.MaxExamples {
		return errTooMany
	}
	c.seen[id] = true
	example := domain.Example{ID: id, Title: tidy.Title, Summary: tidy.Summary, URL: tidy.URL}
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
	opening := text.Words(text.Shorten(summary, 200))
	opening = opening[:min(len(opening), summaryWords)]
	titleWords := text.Words(signs.Replace(title))
	return domain.HashID(16, strings.Join(titleWords, " "), strings.Join(opening, " "))
}

var signs = strings.NewReplacer("+", " plus ", "#", " sharp ")
