package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// EraseRating deletes a deleted user's rating of an alert, if there is one, and adds what takeBack returns
// for it to the tallies. Of each tally that takeBack names it drops the counters that are then zero, and
// the item itself with the last of them: its name may be a word from a private feed.
func (s *Store) EraseRating(
	ctx context.Context, team, user, alert string, takeBack func(domain.Rating) domain.Tallies,
) error {
	key := ratingKey(team, user, alert)
	return Retry(ctx, MaxTries, func() error {
		old, err := lookup[domain.Rating](ctx, s, key)
		if err != nil || !old.Exists() {
			return err
		}
		erase := remove(key)
		erase.If = old.unchanged()
		changes := additions(team, takeBack(old.Value))
		keys := make([]table.Key, len(changes))
		for i, change := range changes {
			keys[i] = change.Key
		}
		stored, err := s.table.Get(ctx, table.Strong, keys...)
		if err != nil {
			return fmt.Errorf("reading %d tallies of team %s: %w", len(keys), team, err)
		}
		writes := []table.Write{erase}
		for _, change := range changes {
			writes = append(writes, sumWithoutZeros(stored[change.Key], change.Item))
		}
		return s.commit(ctx, writes...)
	})
}

// sumWithoutZeros returns the write that adds a change to a tally and drops the counters that are then zero.
// It deletes a tally that has none left.
func sumWithoutZeros(tally, change table.Item) table.Write {
	asRead := Versioned[domain.Tally]{version: tally.Version}
	write := table.Write{Item: change, If: asRead.unchanged()}
	write.Counters = domain.Tally{}
	maps.Copy(write.Counters, tally.Counters)
	for counter, n := range change.Counters {
		write.Counters[counter] += n
	}
	maps.DeleteFunc(write.Counters, func(_ string, n int64) bool { return n == 0 })
	if len(write.Counters) == 0 {
		write.Action = table.Delete
	}
	return write
}

// EraseFeed erases part of a deleted user's private feed, and reports whether none is left.
func (s *Store) EraseFeed(ctx context.Context, feed domain.Source) (bool, error) {
	empty, err := s.purge(ctx, partition(feed.Team, "seen", feed.ID))
	if err != nil || !empty {
		return false, err
	}
	window, err := s.Window(ctx, feed.Team, feed.ID)
	if err != nil {
		return false, err
	}
	alerts := make([]string, len(window))
	for i, mark := range window {
		alerts[i] = mark.Alert
	}
	if err := s.eraseAlerts(ctx, feed.Team, alerts); err != nil {
		return false, err
	}
	writes := reindex(feed, domain.Source{})
	writes = append(writes, remove(sourceKey(feed.Team, feed.ID)), remove(windowKey(feed.Team, feed.ID)))
	return true, s.commit(ctx, writes...)
}

// eraseAlerts erases what belongs to the alerts first, so that a repeat still finds the alerts that lead to it.
func (s *Store) eraseAlerts(ctx context.Context, team string, ids []string) error {
	stored, err := s.Alerts(ctx, team, ids)
	if err != nil {
		return err
	}
	var belongings, alerts []table.Write
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		belongings = append(belongings, remove(readingKey(team, id)), remove(textKey(team, id)))
		alerts = append(alerts, remove(alertKey(team, id)))
	}
	for _, alert := range stored {
		for _, row := range indexRows(team, alert, time.Time{}) {
			belongings = append(belongings, remove(row.Key))
		}
	}
	if err := s.write(ctx, belongings...); err != nil {
		return err
	}
	return s.write(ctx, alerts...)
}

// EraseHistory erases part of a deleted user's decisions, with the alerts that nobody else could see, and
// reports whether none is left.
func (s *Store) EraseHistory(ctx context.Context, team, user string) (bool, error) {
	span := Span{Limit: 500}
	items, err := s.table.Query(ctx, span.of(decisions(team, user), table.Strong))
	if err != nil {
		return false, failed("listing", decisions(team, user), err)
	}
	ids := make([]string, len(items))
	removals := make([]table.Write, len(items))
	for i, item := range items {
		ids[i] = item.Sort
		removals[i] = remove(item.Key)
	}
	alerts, err := s.Alerts(ctx, team, ids)
	if err != nil {
		return false, err
	}
	private := slices.DeleteFunc(ids, func(id string) bool { return !alerts[id].Private })
	if err := s.eraseAlerts(ctx, team, private); err != nil { // first, since only the decisions lead to them
		return false, err
	}
	return len(items) < span.Limit, s.write(ctx, removals...)
}
