package rule

import (
	"regexp"
	"strconv"
)

// sourceByName is the two ways to ask for one source by its name.
var sourceByName = regexp.MustCompile(
	`\bis\(\s*source\s*,\s*("(?:\\.|[^"\\])*")\s*\)|\bsource\s*==\s*("(?:\\.|[^"\\])*")`)

// WithSourceIDs replaces each test for a source of this name with a test for the sources with these ids.
func WithSourceIDs(when, name string, ids []string) string {
	rewritten := sourceByName.ReplaceAllStringFunc(when, func(test string) string {
		parts := sourceByName.FindStringSubmatch(test)
		named, err := strconv.Unquote(parts[1] + parts[2])
		if err != nil || fold(named) != fold(name) {
			return test
		}
		return "(" + writeSourceIDs(ids) + ")"
	})
	if Check(rewritten) != nil {
		return when
	}
	return rewritten
}
