package greader

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"feedme/shared/domain"
)

// The API's names for states. It lists entries by them, and tags entries with them.
const (
	stateAny     = "user/-/state/com.google/reading-list"
	stateRead    = "user/-/state/com.google/read"
	stateStarred = "user/-/state/com.google/starred"
)

const (
	// idsPerPage is the most that Miniflux gives.
	idsPerPage = 10_000
	maxIDPages = 100
)

// Feed is one of the reader's feeds.
type Feed struct {
	// Stream is the reader's id for it, such as "feed/42".
	Stream  string
	Title   string
	Folders []string
}

// Feeds lists the reader's feeds.
func (c *Client) Feeds(ctx context.Context) ([]Feed, error) {
	var answer struct {
		Subscriptions []struct {
			ID         string
			Title      string
			Categories []struct{ Label string }
		}
	}
	if err := c.get(ctx, "subscription/list", url.Values{}, &answer); err != nil {
		return nil, err
	}
	if answer.Subscriptions == nil { // which must not pass for a reader without feeds
		return nil, errNotAPI
	}
	feeds := make([]Feed, len(answer.Subscriptions))
	for i, listed := range answer.Subscriptions {
		feeds[i] = Feed{Stream: listed.ID, Title: c.unescape(listed.Title, feedTitleSigns)}
		for _, category := range listed.Categories {
			feeds[i].Folders = append(feeds[i].Folders, category.Label)
		}
	}
	return feeds, nil
}

// All lists every entry.
func (c *Client) All(ctx context.Context) (domain.EntrySet, error) {
	return c.allPages(ctx, url.Values{"s": {stateAny}})
}

// Unread lists every unread entry. Asking only for those since the last poll would lose some: Miniflux goes by the
// publisher's date, which may be years before the entry arrived.
func (c *Client) Unread(ctx context.Context) (domain.EntrySet, error) {
	return c.allPages(ctx, url.Values{"s": {stateAny}, "xt": {stateRead}})
}

// Starred lists every starred entry.
func (c *Client) Starred(ctx context.Context) (domain.EntrySet, error) {
	return c.allPages(ctx, url.Values{"s": {stateStarred}})
}

// LatestRead lists the n latest of the read entries, in one request.
func (c *Client) LatestRead(ctx context.Context, n int) (domain.EntrySet, error) {
	// Miniflux heeds only the first of these two parameters, and FreshRSS only the second.
	ids, _, err := c.page(ctx, url.Values{"s": {stateRead}, "it": {stateRead}}, n)
	return domain.NewEntrySet(ids...), err
}

func (c *Client) allPages(ctx context.Context, query url.Values) (domain.EntrySet, error) {
	var all []domain.EntryID
	for range maxIDPages {
		ids, next, err := c.page(ctx, query, idsPerPage)
		if err != nil {
			return nil, err
		}
		all = append(all, ids...)
		if next == "" {
			return domain.NewEntrySet(all...), nil
		}
		query.Set("c", next)
	}
	return nil, &Error{Cause: fmt.Sprintf("it lists more than the limit of %d entries; have it purge old ones",
		idsPerPage*maxIDPages)}
}

// page returns up to n ids, latest first, and the token for the next page if there is one.
func (c *Client) page(ctx context.Context, query url.Values, n int) (ids []domain.EntryID, next string, err error) {
	var answer struct {
		ItemRefs []struct {
			ID domain.EntryID `json:"id,string"`
		}
		Continuation string
	}
	query.Set("n", strconv.Itoa(n))
	if err := c.get(ctx, "stream/items/ids", query, &answer); err != nil {
		return nil, "", err
	}
	if answer.ItemRefs == nil || len(answer.ItemRefs) > n {
		return nil, "", errNotAPI
	}
	for _, ref := range answer.ItemRefs {
		ids = append(ids, ref.ID)
	}
	return ids, answer.Continuation, nil
}
