package text

import (
	"cmp"
	"slices"
	"strings"
)

// SortedBy returns things in the order of their names, whatever the case. Those of one name keep their order.
func SortedBy[T any](things []T, name func(T) string) []T {
	// Places are sorted and not the things, which may be large, and each name is put in lower case once.
	names := make([]string, len(things))
	places := make([]int, len(things))
	for i, thing := range things {
		names[i] = strings.ToLower(name(thing))
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(strings.Compare(names[a], names[b]), a-b) })
	sorted := make([]T, len(things))
	for i, place := range places {
		sorted[i] = things[place]
	}
	return sorted
}
