package store

import (
	"context"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// A destination has a row for each alarm, with the id of the latest state that it may have been sent.
func alarms(ref domain.OutboxRef) string { return partition(ref.Team, "alarms", ref.Destination) }

// LatestStates returns, for those of some alarms that a destination has heard of, the alert with the latest state.
func (s *Store) LatestStates(ctx context.Context, ref domain.OutboxRef, names []string) (map[string]string, error) {
	keyOf := func(alarm string) table.Key { return in(alarms(ref), alarm) }
	return getMap[string, string](ctx, s, table.Strong, names, keyOf)
}

// SaveLatestStates stores an alert's id for each of some alarms, unless a later one is there. So a worker that
// outstayed its lease cannot undo its successor's work. The rows are kept as long as the deliveries.
func (s *Store) SaveLatestStates(ctx context.Context, ref domain.OutboxRef, latest map[string]string) error {
	names := slices.Sorted(maps.Keys(latest))
	keys := make([]table.Key, len(names))
	for i, alarm := range names {
		keys[i] = in(alarms(ref), alarm)
	}
	return Retry(ctx, MaxTries, func() error {
		stored, err := getAll[string](ctx, s, table.Strong, keys...)
		if err != nil {
			return err
		}
		var writes []table.Write
		for i, alarm := range names {
			if stored[i].Value < latest[alarm] {
				write := putIf(stored[i].unchanged(), keys[i], latest[alarm])
				writes = append(writes, expiring(write, s.now().Add(DeliveriesFor)))
			}
		}
		if len(writes) == 0 {
			return nil
		}
		applied, err := s.table.Write(ctx, writes...)
		if err == nil && slices.Contains(applied, false) {
			return ErrChanged
		}
		return err
	})
}
