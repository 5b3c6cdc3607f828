package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/store/table"
)

// Format 1 had no index of alerts, and only the users' decisions lead to them. Only searches need the index, so the
// migration leaves it to a job for each user.
var migrateIndex = migration{name: "index", to: 2, user: startIndexing}

// Format 2 indexed all links with one path together, such as all of YouTube's videos. Those that a parameter tells
// apart are indexed again by the same job. Their old rows are never read, and expire with their alerts.
var migrateLinks = migration{name: "links", to: 3, user: startIndexingLinks}

const indexingPage = 500

// indexing is how far back a history has been indexed. It is stored only until all of it is.
type indexing struct {
	// Oldest is the last alert that was indexed, or afterAnyID at the start.
	Oldest string `cbor:"oldest,omitempty"`
	// OnlyLinks is set if all is indexed but the links that a parameter tells apart.
	OnlyLinks bool `cbor:"only_links,omitempty"`
}

func indexingKey(team, user string) table.Key { return one(team, "indexing", user) }

func startIndexing(ctx context.Context, s *Store, user domain.User, _ string) (string, error) {
	return "", s.fileIndexing(ctx, user, indexing{Oldest: afterAnyID})
}

func startIndexingLinks(ctx context.Context, s *Store, user domain.User, _ string) (string, error) {
	key := indexingKey(user.Team, user.ID)
	progress, err := lookup[indexing](ctx, s, key)
	if err != nil {
		return "", err
	}
	if progress.Value.Oldest == "" {
		return "", s.fileIndexing(ctx, user, indexing{Oldest: afterAnyID, OnlyLinks: true})
	}
	progress.Value.Oldest = afterAnyID // a job is filed already, and has only to start again
	return "", s.write(ctx, put(key, progress.Value))
}

func (s *Store) fileIndexing(ctx context.Context, user domain.User, start indexing) error {
	job := domain.Job{ID: JobID(s.now()), Indexing: &domain.Indexing{Team: user.Team, User: user.ID}}
	return s.commit(ctx, append(filings([]domain.Job{job}), put(indexingKey(user.Team, user.ID), start))...)
}

// IndexHistory indexes another page of a history from an older format, and reports whether none is left.
func (s *Store) IndexHistory(ctx context.Context, team, user string) (done bool, err error) {
	key := indexingKey(team, user)
	progress, err := lookup[indexing](ctx, s, key)
	if err != nil || progress.Value.Oldest == "" {
		return true, err
	}
	oldest, err := s.indexPage(ctx, team, user, progress.Value)
	if err != nil {
		return false, err
	}
	if oldest != "" {
		progress.Value.Oldest = oldest
		return false, s.write(ctx, put(key, progress.Value))
	}
	return true, s.write(ctx, remove(key))
}

// Indexed reports whether the indexes have all of a user's history, as they do except just after an upgrade.
func (s *Store) Indexed(ctx context.Context, user domain.User) (bool, error) {
	progress, err := lookup[indexing](ctx, s, indexingKey(user.Team, user.ID))
	return progress.Value.Oldest == "", err
}

// indexPage indexes the alerts of a page of decisions. It returns the oldest, or "" if the page was the last.
func (s *Store) indexPage(ctx context.Context, team, user string, from indexing) (oldest string, err error) {
	page := Span{After: from.Oldest, Reverse: true, Limit: indexingPage}
	ids, err := s.sortKeys(ctx, page.of(decisions(team, user), table.Strong))
	if err != nil {
		return "", err
	}
	keys := make([]table.Key, len(ids))
	for i, id := range ids {
		keys[i] = alertKey(team, id)
	}
	items, err := s.table.Get(ctx, table.Strong, keys...)
	if err != nil {
		return "", fmt.Errorf("reading %d alerts to index: %w", len(keys), err)
	}
	var rows []table.Write
	for _, item := range items {
		alert, err := decode[domain.Alert](item)
		if err != nil {
			return "", err
		}
		if !from.OnlyLinks || slices.ContainsFunc(duplicate.LinksOf(alert.Value), hasParameterInPage) {
			rows = append(rows, indexRows(team, alert.Value, item.Expires)...)
		}
	}
	if err := s.write(ctx, rows...); err != nil {
		return "", fmt.Errorf("indexing %d alerts: %w", len(items), err)
	}
	if len(ids) < indexingPage {
		return "", nil
	}
	return ids[len(ids)-1], nil
}

func hasParameterInPage(link string) bool { return strings.Contains(duplicate.Page(link), "?") }
