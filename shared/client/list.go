package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"feedme/shared/wire"
)

// maxPage is the most items that the API puts on a page.
const maxPage = 200

// ListOptions say how to read a list that may be long.
type ListOptions struct {
	// Limit is the most items to read. Zero reads them all.
	Limit int
	// Progress, if set, hears after each page how many items have been read.
	Progress func(items int)
}

// List follows a list's pages until it has limit items, or to its end if limit is zero. Path may have a query.
func List[T any](ctx context.Context, c Client, path string, limit int) ([]T, error) {
	return listWith[T](ctx, c, path, ListOptions{Limit: limit})
}

func listWith[T any](ctx context.Context, c Client, path string, options ListOptions) ([]T, error) {
	all := []T{}
	paging := wire.Paging{Limit: maxPage}
	for {
		if options.Limit > 0 {
			paging.Limit = min(maxPage, options.Limit-len(all))
		}
		page, err := Call[wire.Page[T]](ctx, c, http.MethodGet, withQuery(path, paging), nil)
		if err != nil {
			return all, err
		}
		all = append(all, page.Items...)
		if options.Progress != nil {
			options.Progress(len(all))
		}
		enough := options.Limit > 0 && len(all) >= options.Limit
		if enough || page.Next == "" {
			return all, nil
		}
		paging.Cursor = page.Next
	}
}

// withQuery adds a struct's fields to a path's query, under the same query tags that the server reads them by.
// It leaves out the fields that are zero.
func withQuery(path string, parameters any) string {
	query := url.Values{}
	for field, value := range reflect.ValueOf(parameters).Fields() {
		if name := field.Tag.Get("query"); name != "" && !value.IsZero() {
			query.Set(name, queryValue(value.Interface()))
		}
	}
	switch {
	case len(query) == 0:
		return path
	case strings.Contains(path, "?"):
		return path + "&" + query.Encode()
	default:
		return path + "?" + query.Encode()
	}
}

func queryValue(value any) string {
	if t, ok := value.(time.Time); ok {
		return t.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// inTeam adds the team that the operator named to a path.
func (c Client) inTeam(path string) string {
	if c.Team == "" {
		return path
	}
	return path + "?team=" + url.QueryEscape(c.Team)
}
