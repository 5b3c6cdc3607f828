package text

import (
	"fmt"
	"slices"
	"strings"
)

// Plural writes a number with its noun: "1 alert", "3 alerts". The noun must have a regular English plural,
// as "feed", "inbox" and "delivery" do.
func Plural[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun = pluralOf(noun)
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func pluralOf(noun string) string {
	switch {
	case hasAnySuffix(noun, "s", "x", "ch", "sh"):
		return noun + "es"
	case strings.HasSuffix(noun, "y") && !hasAnySuffix(noun, "ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// FirstFew lists the start of what may be hundreds of names, and counts the rest.
func FirstFew(names []string) string {
	const few = 3
	if len(names) <= few {
		return strings.Join(names, " and ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
