package examples

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var listMark = regexp.MustCompile(`^\s*([-*•]|\d{1,4}[.)])\s+`)

// readLines takes each line as an example: a title, or a sentence about what the user wants.
func readLines(content string, c *collector) error {
	const longestTitle = 300 // characters
	for line := range strings.SplitSeq(content, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		line = strings.TrimPrefix(line, listMark.FindString(line))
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
