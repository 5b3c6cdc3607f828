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
	for _, line := range lines(content) {
		line = listMark.ReplaceAllString(line, "")
		if strings.TrimSpace(line) == "" {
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
