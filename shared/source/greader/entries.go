package greader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/source/markup"
)

// Entry is an entry as the reader has it now.
type Entry struct {
	// Alert has no id or source yet.
	Alert domain.Alert
	// Stream is that of its Feed.
	Stream string
	// Fetched is when the reader stored it.
	Fetched       time.Time
	Read, Starred bool
	Handling      Handling
}

// Handling says whether an entry was ever marked or starred since the reader stored it.
type Handling int

// The answers to that. Only Miniflux knows.
const (
	Unknown Handling = iota
	Untouched
	Touched
)

// item is an entry as the API writes it.
type item struct {
	ID            string
	Title, Author string
	// Categories has the entry's states, its folders and, from FreshRSS, the publisher's tags.
	Categories    []string
	CrawlTimeMsec int64 `json:"crawlTimeMsec,string"`
	Published     int64
	Updated       int64
	Canonical     []struct{ Href string }
	Summary       struct{ Content string }
	Origin        struct{ StreamID string }
}

// formatID writes the API's long form. The lists give decimal ids, but Miniflux before 2.2.9 would take those back as
// hexadecimal, and so act on other entries.
func formatID(id domain.EntryID) string {
	return fmt.Sprintf("tag:google.com,2005:reader/item/%016x", uint64(id))
}

// Entries fetches up to a few hundred entries. It leaves out those that the reader no longer has, and any that is
// too large to read.
func (c *Client) Entries(ctx context.Context, ids []domain.EntryID) (map[domain.EntryID]Entry, error) {
	entries := map[domain.EntryID]Entry{}
	if len(ids) == 0 {
		return entries, nil
	}
	body, err := c.post(ctx, "stream/items/contents", url.Values{"output": {"json"}}, ids)
	switch {
	case errors.Is(err, errNoEntries), errors.Is(err, errTooLarge) && len(ids) == 1:
		return entries, nil
	case errors.Is(err, errTooLarge):
		return c.entriesInHalves(ctx, ids)
	case err != nil:
		return nil, err
	}

	var answer struct{ Items []item }
	if err := decode(body, &answer); err != nil {
		return nil, err
	}
	if answer.Items == nil {
		return nil, errNotAPI
	}
	for _, listed := range answer.Items {
		id, err := strconv.ParseUint(path.Base(listed.ID), 16, 64) // it is in the long form
		if err != nil {
			return nil, errNotAPI
		}
		entries[domain.EntryID(id)] = c.entryOf(listed)
	}
	return entries, nil
}

func (c *Client) entriesInHalves(ctx context.Context, ids []domain.EntryID) (map[domain.EntryID]Entry, error) {
	entries := map[domain.EntryID]Entry{}
	for half := range slices.Chunk(ids, (len(ids)+1)/2) {
		some, err := c.Entries(ctx, half)
		if err != nil {
			return nil, err
		}
		maps.Copy(entries, some)
	}
	return entries, nil
}

func (c *Client) entryOf(listed item) Entry {
	entry := Entry{Stream: listed.Origin.StreamID, Fetched: time.UnixMilli(listed.CrawlTimeMsec).UTC()}
	alert := domain.Alert{
		Title:     c.unescape(listed.Title, entrySigns),
		Summary:   markup.Plain(listed.Summary.Content),
		Authors:   strings.Split(c.unescape(listed.Author, entrySigns), ";"),
		Published: time.Unix(listed.Published, 0),
	}
	if len(listed.Canonical) > 0 {
		alert.URL = listed.Canonical[0].Href
	}
	for _, category := range listed.Categories {
		owner, name, _ := strings.Cut(category, "/")
		_, name, _ = strings.Cut(name, "/") // which drops the user's id, or the "-" that stands for it
		switch {
		case owner != "user":
			alert.Tags = append(alert.Tags, category)
		case "user/-/"+name == stateRead:
			entry.Read = true
		case "user/-/"+name == stateStarred:
			entry.Starred = true
		}
	}
	entry.Alert = feed.Tidy(alert)
	entry.Alert.Title = cmp.Or(entry.Alert.Title, "Untitled")

	if c.reader.Product == domain.Miniflux { // its "updated" is when the entry was last marked or starred
		entry.Handling = Untouched
		if listed.Updated > entry.Fetched.Unix() {
			entry.Handling = Touched
		}
	}
	return entry
}

// FreshRSS writes some signs in their full-width forms, for apps that would take them for markup. A rule about "R&D"
// must match all the same. It does so to more signs in the titles of feeds.
var (
	entrySigns     = strings.NewReplacer("＆", "&", "＜", "<", "＞", ">")
	feedTitleSigns = strings.NewReplacer(
		"＆", "&", "＜", "<", "＞", ">", "？", "?", "＼", `\`, "／", "/", "，", ",", "；", ";")
)

func (c *Client) unescape(s string, signs *strings.Replacer) string {
	if c.reader.Product != domain.FreshRSS {
		return s
	}
	return signs.Replace(s)
}

// MarkRead marks up to a few hundred entries read.
func (c *Client) MarkRead(ctx context.Context, ids []domain.EntryID) error {
	return c.tag(ctx, url.Values{"a": {stateRead}}, ids)
}

// MarkUnread marks up to a few hundred entries unread.
func (c *Client) MarkUnread(ctx context.Context, ids []domain.EntryID) error {
	return c.tag(ctx, url.Values{"r": {stateRead}}, ids)
}

func (c *Client) tag(ctx context.Context, change url.Values, ids []domain.EntryID) error {
	if len(ids) == 0 {
		return nil
	}
	answer, err := c.post(ctx, "edit-tag", change, ids)
	if err == nil && strings.TrimSpace(string(answer)) != "OK" {
		return errNotAPI
	}
	return err
}
