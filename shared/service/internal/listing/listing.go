// Package listing helps to turn stored records into the lists that requests ask for.
package listing

import (
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Map returns the result of convert for each record, in order. It is never nil, so an empty list is [] in JSON.
func Map[T, V any](records []T, convert func(T) V) []V {
	all := make([]V, len(records))
	for i, record := range records {
		all[i] = convert(record)
	}
	return all
}

// Span selects a page of a partition, and one record more, by which wire.PageOf knows that there is a next page.
func Span(paging wire.Paging) store.Span {
	return store.Span{After: paging.Cursor, Limit: paging.Size() + 1}
}
