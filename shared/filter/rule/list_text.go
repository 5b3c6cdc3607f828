package rule

import (
	"encoding/json"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// SplitList reads a list as people type or save it. Lines, commas, semicolons and tabs separate its items,
// quotes keep a separator inside one, and a line that starts with "# " is a comment. A JSON array of
// strings is read as such.
func SplitList(typed string) ([]string, error) {
	if strings.ContainsAny(typed, "\x00\uFFFD") {
		return nil, domain.ErrInvalid.Errorf("the list is not text in UTF-8; save it in that encoding")
	}
	var array []string
	if json.Unmarshal([]byte(typed), &array) == nil && array != nil {
		return array, nil
	}
	if hint := separatorHint.FindStringSubmatch(typed); hint != nil {
		typed = typed[len(hint[0]):]
		if hint[1] == "|" { // which otherwise is part of an item
			typed = strings.ReplaceAll(typed, "|", "\t")
		}
	}
	var items []string
	for line := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "```") { // a comment, or Markdown's fence
			continue
		}
		line = strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* ") // a bullet
		for _, parts := range listItem.FindAllStringSubmatch(line, -1) {
			if item := text.Line(parts[1] + parts[2]); item != "" {
				items = append(items, item)
			}
		}
	}
	return items, nil
}

// separatorHint is the first line by which a CSV file tells a spreadsheet its separator.
var separatorHint = regexp.MustCompile(`^(?i)[\s\x{FEFF}]*"?sep=([,;\t|])"?[,;\t ]*(?:[\r\n]|$)`)

var listItem = regexp.MustCompile(` *(?:["“]([^"“”]*)["”] *|([^,;\t，、]*))(?:[,;\t，、]|$)`)

// JoinList undoes SplitList, with an item on each line.
func JoinList(items []string) string {
	var lines strings.Builder
	for _, item := range items {
		if read, _ := SplitList(item); len(read) != 1 || read[0] != item {
			item = `"` + item + `"`
		}
		lines.WriteString(item + "\n")
	}
	return lines.String()
}
