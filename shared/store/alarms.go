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

// SaveLatestStates stores an alert's id for each of some alarms. They are kept as long as the deliveries.
func (s *Store) SaveLatestStates(ctx context.Context, ref domain.OutboxRef, latest map[string]string) error {
	writes := make([]table.Write, 0, len(latest))
	for _, alarm := range slices.Sorted(maps.Keys(latest)) {
		writes = append(writes, expiring(put(in(alarms(ref), alarm), latest[alarm]), s.now().Add(DeliveriesFor)))
	}
	return s.write(ctx, writes...)
}
