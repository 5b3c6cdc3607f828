package examples

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"feedme/shared/domain"
)

// opening returns as much of a file as it takes to tell its format.
func opening(content string) string { return content[:min(len(content), 64<<10)] }

// A refusal names a kind of file that is not read, and says what to give instead.
type refusal struct {
	sign   *regexp.Regexp
	advice string
}

func refuseBy(refusals []refusal, content string) error {
	for _, kind := range refusals {
		if kind.sign.MatchString(opening(content)) {
			return domain.ErrInvalid.Errorf("%s", kind.advice)
		}
	}
	return nil
}

// lookAlikes would be misread as a feed, as JSON or as BibTeX.
var lookAlikes = []refusal{
	{
		regexp.MustCompile(`(?i)^(<[?!][^>]*>\s*)*<opml`),
		"this is a list of feeds (OPML), not of things that you liked; import it under Sources",
	},
	{regexp.MustCompile(`(?i)^(<[?!][^>]*>\s*)*<(!doctype html|html)`), "this is a web page; give " + formats},
	{regexp.MustCompile(`^\{\\rtf`), "this is rich text (RTF); save it as plain text"},
	{
		regexp.MustCompile(`^\{[^\[]*"(text/x-moz-place-container|bookmark_bar)"`),
		"this is a browser's backup of its bookmarks; export them as HTML",
	},
}

const exportRIS = "; export RIS, BibTeX or CSV"

// records are exports that spread each paper over many lines.
var records = []refusal{
	{regexp.MustCompile(`(?m)^%0 \S`), "this is the tagged format of EndNote" + exportRIS},
	{
		regexp.MustCompile(`(?m)^(FN (Clarivate|Thomson|ISI)|PT [JBSPC] *$)`),
		"this is the tagged format of Web of Science (ISI)" + exportRIS,
	},
	{regexp.MustCompile(`(?m)^RT [A-Z].*\n(.*\n)*T1 `), "this is the tagged format of RefWorks" + exportRIS},
	{regexp.MustCompile(`(?m)^<\d+\.? ?> *$`), "this is a text export of Ovid" + exportRIS},
	{regexp.MustCompile(`(?m)^EXPORT DATE:`), "this is a text export of Scopus" + exportRIS},
	{
		regexp.MustCompile(`(?m)(^|\. +)PMID:\s+\d+(\.?\s*$|; | +\[)`),
		`this is a text export of PubMed; save it in the format "PubMed" or as CSV`,
	},
	{regexp.MustCompile(`^<[A-Za-z][^>]*>(?s:.*)</[A-Za-z][^>]*>\s*<`), "this is XML or HTML of another kind; give " + formats},
}

var (
	// A field starts with a tag such as "TI" or "%T", or with a name that a colon or the line's end follows.
	titleField = regexp.MustCompile(`(?m)^[ \t-]*((TI|T1|%T)\b|(?i:(article |document )?tit(le|el|re))[ \t]*([:=]|$))`)
	otherField = regexp.MustCompile(`(?m)^[ \t-]*((AU|A1|AB|PY|SO|%A|%X)\b|` +
		`(?i:authors?|author names|auteurs?|autor(en)?|abstract|source|year|url|link|doi)[ \t]*([:=]|$))`) //nolint:misspell // German

	sentenceBreak = regexp.MustCompile(`\p{Ll}\. +\p{Lu}`)
)

// checkLines refuses a text unless it plainly has one example on each line.
func checkLines(content string) error {
	if err := refuseBy(records, content); err != nil {
		return err
	}
	content = opening(content)
	lines := strings.FieldsFunc(content, func(r rune) bool { return r == '\n' })
	switch {
	case titleField.MatchString(content) && otherField.MatchString(content):
		return domain.ErrInvalid.Errorf("this is a list of records with a field on each line" + exportRIS)
	case hasColumns(lines):
		return domain.ErrInvalid.Errorf(`this is a table (CSV) with no column of titles; head that column "Title"`)
	case isWrapped(lines) && sentenceBreak.MatchString(content):
		return domain.ErrInvalid.Errorf("this is running text, whose sentences go on from line to line; " +
			"put each title or abstract on one line" + exportRIS)
	}
	return nil
}

// hasColumns reports whether most lines have the same number of cells, and more than one.
func hasColumns(lines []string) bool {
	for _, separator := range separators {
		linesOfWidth := map[int]int{}
		for _, line := range lines {
			line = strings.TrimRight(withoutListMark(line), separators+" ")
			if separator != '\t' { // in a sentence, a space follows the sign
				line = strings.ReplaceAll(line, string(separator)+" ", " ")
			}
			row, _ := table{separator: separator}.rows(line).Read()
			linesOfWidth[len(row)]++
		}
		for width, count := range linesOfWidth {
			if width > 1 && count > 1 && 2*count > len(lines) {
				return true
			}
		}
	}
	return false
}

// isWrapped reports whether many lines fill a page's width and go on in lower case.
func isWrapped(lines []string) bool {
	const narrowest, widest, fewest = 55, 135, 3
	wraps := 0
	for i := 1; i < len(lines); i++ {
		width := utf8.RuneCountInString(lines[i-1])
		next, _ := utf8.DecodeRuneInString(strings.TrimSpace(lines[i]))
		if width >= narrowest && width <= widest && unicode.IsLower(next) && !isLink(lines[i]) {
			wraps++
		}
	}
	return wraps >= fewest && 4*wraps >= len(lines)
}
