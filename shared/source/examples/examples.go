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

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// Found is what a file holds.
type Found struct {
	// Examples are distinct, in the file's order, and have no Added time yet.
	Examples []domain.Example
	// Wordless counts the entries that have neither a title nor a summary, such as bare links.
	Wordless int
	// Problems are sentences about what else is left out or missing, such as an entry that is broken.
	Problems []string
}

var errTooMany = domain.ErrTooLarge.Errorf(
	"you can have at most %d examples; choose the ones most like what you want now", domain.MaxExamples)

const formats = "BibTeX, RIS, CSL-JSON, CSV, a feed reader's starred items, a feed, or one example on each line"

// Parse reads a file of examples, gzipped or not. A file in which it finds none is an error, which names the cause.
func Parse(file []byte) (Found, error) {
	file, err := gunzip(file)
	if err != nil {
		return Found{}, err
	}
	content := plainSpace.Replace(markup.Decode(file, ""))
	read, err := readerFor(file, content)
	if err != nil {
		return Found{}, err
	}
	c := &collector{seen: map[string]bool{}}
	if err := read(content, c); err != nil {
		return Found{}, err
	}
	switch {
	case len(c.found.Examples) > 0:
		c.found.Problems = c.problems()
		return c.found, nil
	case c.broken > 0:
		return Found{}, domain.ErrInvalid.Errorf("%s", c.causes[0])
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
	bookmarksStart = regexp.MustCompile(`(?is)^<(!DOCTYPE NETSCAPE-Bookmark|.*<title>\s*(Pocket|Instapaper):? Export)`)
	tinyTinyStart  = regexp.MustCompile(`^(<[?!][^>]*>\s*)*<articles[\s>]`)
	bibtexEntry    = regexp.MustCompile(`(?m)^[ \t]*@[A-Za-z]+[ \t]*[{(]\s*[^,(){}=]*[,=]`)
	risRecord      = regexp.MustCompile(`(?m)^[ \t]*(TY +[-–—] |PMID- |OWN +- +ERIC)`)
)

// readerFor chooses by the file's text.
func readerFor(file []byte, whole string) (reader, error) {
	content := strings.TrimSpace(whole)
	if strings.ContainsRune(content, 0) || strings.HasPrefix(content, "%PDF-") {
		return nil, notText(file)
	}
	isBookmarks := bookmarksStart.MatchString(opening(content))
	if err := refuseBy(lookAlikes, content); err != nil && !isBookmarks {
		return nil, err
	}
	isJSON := jsonStart.MatchString(content)
	isTinyTiny := tinyTinyStart.MatchString(content)
	if xmlFeed.MatchString(content) && !isTinyTiny || isJSON && jsonFeed.MatchString(content) {
		return func(_ string, c *collector) error { return readFeed(file, c) }, nil
	}
	if _, err := markup.DecodeFile(file); err != nil {
		return nil, err
	}
	switch {
	case isJSON:
		return readJSON, nil
	case isBookmarks:
		return readBookmarks, nil
	case isTinyTiny:
		return readTinyTinyXML, nil
	case risRecord.MatchString(opening(content)):
		return readRIS, nil
	case bibtexEntry.MatchString(content):
		return readBibTeX, nil
	}
	if table, found := findTable(whole); found {
		return table.read, nil
	}
	if jsonMember.MatchString(content) { // JSON after something else, which readJSON will name
		return readJSON, nil
	}
	return readLines, checkLines(content)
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
