package notify

import (
	"regexp"
	"strings"
)

// invisible is a zero-width space, which breaks up a mention or a tag and leaves it readable.
const invisible = "\u200b"

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	// unmention is for the services in which a bare @name notifies someone.
	unmention = strings.NewReplacer("@", "@"+invisible).Replace
	// untag is for the plain-text fields in which a service still looks for <!channel> or <users/all>.
	untag = strings.NewReplacer("<", "<"+invisible, "@", "@"+invisible).Replace
)

// verbatim is the escape of a service that reads nothing into text.
func verbatim(s string) string { return s }

// htmlEscape makes text inert in a chat that reads HTML.
func htmlEscape(s string) string { return entities(unmention(s)) }

func htmlLink(label, url string) string {
	return `<a href="` + entities(url) + `">` + htmlEscape(label) + "</a>"
}

var (
	similarMarks      = strings.NewReplacer("*", "∗", "~", "∼", "`", "ˋ", "|", "∣").Replace
	openingUnderscore = regexp.MustCompile(`(^|[^\pL\pN_])_+`)
)

// lookalike swaps formatting marks for similar characters, where there is no way to escape them.
func lookalike(s string) string {
	return openingUnderscore.ReplaceAllStringFunc(similarMarks(s), func(marks string) string {
		return strings.ReplaceAll(marks, "_", "ˍ")
	})
}

// markdownMark matches a mark, what would begin a list, or a final ! that would make the next link an image.
// The semicolon is a mark because it ends an entity, and &#64; is an @.
var markdownMark = regexp.MustCompile("[\\\\*_~`|\\[\\]<>#$;]|^\\s*[-+=]|^\\s*\\d+[.)]|!$")

// escapeMarkdown makes one line of text inert in Markdown.
func escapeMarkdown(s string) string {
	return markdownMark.ReplaceAllStringFunc(unmention(s), func(mark string) string {
		last := len(mark) - 1
		return mark[:last] + `\` + mark[last:]
	})
}
