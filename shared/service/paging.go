package service

import (
	"slices"
	"strings"

	"feedme/shared/store"
	"feedme/shared/wire"
)

// PageOf cuts a page from a whole list, in the order of a unique key.
func PageOf[T any](all []T, paging wire.Paging, key func(T) string) wire.Page[T] {
	// Each key is made once, since making one can cost more than comparing two.
	type keyed struct {
		key   string
		index int
	}
	var rest []keyed
	for i, item := range all {
		if k := key(item); k > paging.Cursor {
			rest = append(rest, keyed{key: k, index: i})
		}
	}
	slices.SortFunc(rest, func(a, b keyed) int { return strings.Compare(a.key, b.key) })

	page := wire.Page[T]{Items: []T{}}
	if len(rest) > paging.Size() {
		rest = rest[:paging.Size()]
		page.Next = rest[len(rest)-1].key
	}
	for _, entry := range rest {
		page.Items = append(page.Items, all[entry.index])
	}
	return page
}

// spanOf selects a page of a partition, and one record more, by which PageOf knows that there is a next page.
func spanOf(paging wire.Paging) store.Span {
	return store.Span{After: paging.Cursor, Limit: paging.Size() + 1}
}
