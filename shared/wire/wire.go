// Package wire has the types of the HTTP API: what a request carries and what its answer holds. Package service
// takes and returns them, server/api serves them as JSON, and client sends them. There is one file for each subject.
//
// A type named NewX asks for an X. One named XChange has pointers for fields, and nil leaves a field as it is.
// The struct tags also write the OpenAPI document: doc describes a field, and enum, minimum and the like are enforced.
//
// The package imports only domain, so that a program can call the API without linking the server.
package wire

import (
	"cmp"
	"slices"
	"strings"
)

// Paging asks for one page of a list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor string `query:"cursor" maxLength:"100" doc:"The next of the page before."`
}

// Page is one page of a list. It may be short, or even empty, and still have a Next.
type Page[T any] struct {
	Items []T    `json:"items" nullable:"false"`
	Next  string `json:"next,omitempty"`
}

// Named is a request that gives only a name.
type Named struct {
	Name string `json:"name"`
}

// ActAsHeader names a shared channel that the caller manages and acts for.
const ActAsHeader = "FeedMe-As"

// Size is the most items that the page may have.
func (p Paging) Size() int { return cmp.Or(p.Limit, 50) }

// PageOf cuts a page from a whole list, in the order of a unique key.
func PageOf[T any](all []T, paging Paging, key func(T) string) Page[T] {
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

	page := Page[T]{Items: []T{}}
	if len(rest) > paging.Size() {
		rest = rest[:paging.Size()]
		page.Next = rest[len(rest)-1].key
	}
	for _, entry := range rest {
		page.Items = append(page.Items, all[entry.index])
	}
	return page
}
