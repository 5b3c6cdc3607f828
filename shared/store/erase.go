package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// EraseRating deletes a deleted user's rating of an alert, if there is one, and adds what takeBack returns
// for it to the tallies. Of each tally that takeBack names it drops the counters that are then zero, and
// the item itself with the last of them: its name may be a word from a private feed.
func (s *Store) EraseRating(ctx context.Context, team, user, alert string, takeBack func(domain.Rating) domain.Tallies) error {
	k := in(ratings(team, user), alert)
	return Retry(ctx, MaxTries, func() error {
		old, err := lookup[domain.Rating](ctx, s, k)
		if err != nil || !old.Exists() {
			return err
		}
		erase := remove(k)
		erase.If = old.unchanged()
		changes := additions(team, takeBack(old.Value))
		keys := make([]table.Key, len(changes))
		for i, change := range changes {
			keys[i] = change.Key
		}
		stored, err := s.table.Get(ctx, table.Strong, keys...)
		if err != nil {
			return err
		}
		writes := []table.Write{erase}
		for _, change := range changes {
			writes = append(writes, tidied(stored[change.Key], change.Item))
		}
		return s.commit(ctx, writes...)
	})
}

// tidied returns the write that replaces a tally with its sum with a change, without zeros.
func tidied(tally, change table.Item) table.Write {
	write := table.Write{Item: change, If: Versioned[domain.Tally]{version: tally.Version}.unchanged()}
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
	if empty, err := s.purge(ctx, partition(feed.Team, "seen", feed.ID)); err != nil || !empty {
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
	return true, s.commit(ctx, append(reindex(feed, domain.Source{}), remove(sourceKey(feed.Team, feed.ID)), remove(windowKey(feed.Team, feed.ID)))...)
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
		return false, err
	}
	ids, removals := make([]string, len(items)), make([]table.Write, len(items))
	for i, item := range items {
		ids[i], removals[i] = item.Sort, remove(item.Key)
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
