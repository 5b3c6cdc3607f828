package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// seenFor is how long an entry that has left its feed, or a pushed id, is remembered.
const seenFor = 2 * 365 * 24 * time.Hour

func windowKey(team, source string) table.Key { return one(team, "window", source) }

func seenKey(team, source, key string) table.Key {
	return in(partition(team, "seen", source), domain.HashID(20, key))
}

// Window returns the marks of the entries that a feed had at its last poll.
func (s *Store) Window(ctx context.Context, team, source string) ([]domain.Mark, error) {
	window, err := lookup[[]domain.Mark](ctx, s, windowKey(team, source))
	return window.Value, err
}

// Departed returns the marks that were saved under any of the keys.
func (s *Store) Departed(ctx context.Context, team, source string, keys []string) ([]domain.Mark, error) {
	tableKey := func(key string) table.Key { return seenKey(team, source, key) }
	marks, err := getMap[string, domain.Mark](ctx, s, table.Strong, keys, tableKey)
	if err != nil {
		return nil, err
	}
	found := make([]domain.Mark, 0, len(marks))
	for _, key := range slices.Sorted(maps.Keys(marks)) {
		found = append(found, marks[key])
	}
	return found, nil
}

// SaveDeparted remembers, by key, the marks of entries that are about to leave a feed's window.
func (s *Store) SaveDeparted(ctx context.Context, team, source string, marks map[string]domain.Mark) error {
	writes := make([]table.Write, 0, len(marks))
	for key, mark := range marks {
		writes = append(writes, expiring(put(seenKey(team, source, key), mark), s.now().Add(seenFor)))
	}
	return s.write(ctx, writes...)
}
