package opml

import (
	"html"
	"regexp"
	"strings"

	"feedme/shared/source/markup"
)

var (
	outlineStart = regexp.MustCompile(`(?i)<outline\s`)
	valueStart   = regexp.MustCompile(`^\s*[\w:.-]+\s*=\s*["']`)
	// afterValue is what follows a quote that ends a value: the next attribute or the end of the tag.
	afterValue = regexp.MustCompile(`^(?i:\s+[\w:.-]+\s*=|[a-z]+="\w+://|\s*/>|\s*>\s*(</(outline|body)|<!--|$))`)
)

// escapeValues mends the outlines of exporters that paste titles and descriptions between quotes unescaped.
func escapeValues(source string) string {
	var out strings.Builder
	for i, piece := range outlineStart.Split(source, -1) {
		if i > 0 {
			out.WriteString("<outline ")
			piece = escapeOutline(&out, piece)
		}
		out.WriteString(piece)
	}
	return out.String()
}

// escapeOutline writes the attributes that s begins with, and returns the rest.
func escapeOutline(out *strings.Builder, s string) string {
	for {
		start := valueStart.FindString(s)
		if start == "" {
			return s
		}
		quote := start[len(start)-1:]
		end := len(start)
		for {
			length := strings.Index(s[end:], quote)
			if length < 0 {
				return s
			}
			end += length + 1
			if afterValue.MatchString(s[end:]) {
				break
			}
		}
		out.WriteString(start + html.EscapeString(markup.Unescape(s[len(start):end-1])) + quote)
		s = s[end:]
	}
}
