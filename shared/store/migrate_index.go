package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Format 1 had no index of alerts, and only the users' decisions lead to them. Only searches need the index, so the
// migration leaves it to a job for each user.
var migrateIndex = migration{name: "index", to: 2, user: startIndexing}

const indexingPage = 500

// indexing is how far back a history has been indexed. It is stored only until all of it is.
type indexing struct {
	// Oldest is the last alert that was indexed, or afterAnyID at the start.
	Oldest string `cbor:"oldest,omitempty"`
}

func indexingKey(team, user string) table.Key { return one(team, "indexing", user) }

func startIndexing(ctx context.Context, s *Store, user domain.User, _ string) (string, error) {
	job := domain.Job{ID: JobID(s.now()), Indexing: &domain.Indexing{Team: user.Team, User: user.ID}}
	begin := put(indexingKey(user.Team, user.ID), indexing{Oldest: afterAnyID})
	return "", s.commit(ctx, append(filings([]domain.Job{job}), begin)...)
}

// IndexHistory indexes another page of a user's history of format 1, and reports whether none is left.
func (s *Store) IndexHistory(ctx context.Context, team, user string) (done bool, err error) {
	key := indexingKey(team, user)
	progress, err := lookup[indexing](ctx, s, key)
	if err != nil || progress.Value.Oldest == "" {
		return true, err
	}
	oldest, err := s.indexPage(ctx, team, user, progress.Value.Oldest)
	if err != nil {
		return false, err
	}
	if oldest != "" {
		return false, s.write(ctx, put(key, indexing{Oldest: oldest}))
	}
	return true, s.write(ctx, remove(key))
}

// Indexed reports whether the indexes have all of a user's history, as they do except just after an upgrade.
func (s *Store) Indexed(ctx context.Context, user domain.User) (bool, error) {
	progress, err := lookup[indexing](ctx, s, indexingKey(user.Team, user.ID))
	return progress.Value.Oldest == "", err
}

// indexPage indexes the alerts of a page of decisions. It returns the oldest, or "" if the page was the last.
func (s *Store) indexPage(ctx context.Context, team, user, after string) (oldest string, err error) {
	page := Span{After: after, Reverse: true, Limit: indexingPage}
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
		rows = append(rows, indexRows(team, alert.Value, item.Expires)...)
	}
	if err := s.write(ctx, rows...); err != nil {
		return "", fmt.Errorf("indexing %d alerts: %w", len(items), err)
	}
	if len(ids) < indexingPage {
		return "", nil
	}
	return ids[len(ids)-1], nil
}
