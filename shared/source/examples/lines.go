package examples

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var listMark = regexp.MustCompile(`^\s*([-*•]|\d{1,4}[.)])\s+`)

func withoutListMark(line string) string { return strings.TrimPrefix(line, listMark.FindString(line)) }

var (
	separatorHint = regexp.MustCompile(`^(?i)\s*"?sep=."?\n`)
	quotedCell    = regexp.MustCompile(`^"(?:[^"]|"")*"$`)
)

// asOnlyCell undoes what a spreadsheet does to a single column: the empty cells after it, and the quotation marks.
func asOnlyCell(line string) string {
	line = strings.Trim(line, ",;\t ")
	if quotedCell.MatchString(line) {
		return strings.ReplaceAll(line[1:len(line)-1], `""`, `"`)
	}
	return line
}

// readLines takes each line as an example: a title, or a sentence about what the user wants.
func readLines(content string, c *collector) error {
	const longestTitle = 300 // characters
	content = strings.TrimPrefix(content, separatorHint.FindString(content))
	for line := range strings.SplitSeq(content, "\n") {
		line = asOnlyCell(withoutListMark(line))
		isHeading := c.entries == 0 && column([]string{line}, titleHeadings) == 0
		if line == "" || isHeading {
			continue
		}
		e := entry{title: line}
		if utf8.RuneCountInString(line) > longestTitle {
			e = entry{summary: line} // a pasted abstract, which as a title would be cut short
		}
		if err := c.add(e); err != nil {
			return err
		}
	}
	return nil
}
