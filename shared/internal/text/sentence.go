package text

import (
	"regexp"
	"slices"
	"strings"
)

// proseComma is a comma as prose has it: before a space, inside a number, or full width.
var proseComma = regexp.MustCompile(`,\s|\d,\d|[，、]`)

// IsSentence tells a typed line whose commas are part of it, such as "tools that build, test and sign releases", from
// a list, such as "postgres, heat pumps" or "heat pump subsidies,rust". A line that quotes its members is a list.
func IsSentence(line string) bool {
	const maxMemberWords, maxMemberBytes = 2, 24 // the bytes are for scripts without spaces
	isLong := func(part string) bool {
		return len(strings.Fields(part)) > maxMemberWords || len(strings.TrimSpace(part)) > maxMemberBytes
	}
	parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",，、", r) })
	isQuoted := func(part string) bool { return strings.HasPrefix(strings.TrimSpace(part), `"`) }
	return proseComma.MatchString(line) && slices.ContainsFunc(parts, isLong) && !slices.ContainsFunc(parts, isQuoted)
}
