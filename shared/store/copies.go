package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

const (
	// copiesFor is how long an alert makes later copies duplicates.
	copiesFor = 7 * 24 * time.Hour
	// maxCopies bounds the item of an article that keeps coming.
	maxCopies = 20
)

// Copy is one alert in the index of copies, which finds duplicates.
type Copy struct {
	Alert  string `cbor:"1,keyasint"`
	Source string `cbor:"2,keyasint"`
}

// copiesKey has the kind "story" only because released formats store it so.
func copiesKey(team, key string) table.Key { return one(team, "story", key) }

// IndexCopies enters a source's alerts under their duplicate keys, and returns each key's entries of the last
// week in the order in which they were made. It is safe to repeat.
//
// Most keys of alerts that have just arrived are new, so with likelyNew it writes them unread, and reads only those
// that turn out to exist.
func (s *Store) IndexCopies(
	ctx context.Context, team, source string, alertsByKey map[string][]string, likelyNew bool,
) (map[string][]Copy, error) {
	entries := make(map[string][]Copy, len(alertsByKey))
	unwritten := slices.Sorted(maps.Keys(alertsByKey))
	err := Retry(ctx, MaxTries, func() error {
		keys := make([]table.Key, len(unwritten))
		for i, key := range unwritten {
			keys[i] = copiesKey(team, key)
		}
		stored := make([]Versioned[[]Copy], len(keys))
		if !likelyNew {
			var err error
			stored, err = getAll[[]Copy](ctx, s, table.Strong, keys...)
			if err != nil {
				return err
			}
		}
		likelyNew = false

		writes := make([]table.Write, 0, len(unwritten))
		changed := make([]string, 0, len(unwritten))
		for i, key := range unwritten {
			all, added := s.withEntries(stored[i].Value, source, alertsByKey[key])
			entries[key] = all
			if added {
				latest := all[max(0, len(all)-maxCopies):]
				writes = append(writes, expiring(putIf(stored[i].unchanged(), keys[i], latest), s.now().Add(copiesFor)))
				changed = append(changed, key)
			}
		}
		if len(writes) == 0 {
			return nil
		}
		applied, err := s.table.Write(ctx, writes...)
		if err != nil {
			return err
		}

		unwritten = nil
		for i, key := range changed {
			if !applied[i] {
				unwritten = append(unwritten, key)
			}
		}
		if len(unwritten) > 0 {
			return ErrChanged
		}
		return nil
	})
	return entries, err
}

// withEntries drops a key's old entries, adds those of a source's alerts, and reports whether any was new.
func (s *Store) withEntries(entries []Copy, source string, alerts []string) (all []Copy, added bool) {
	all = slices.DeleteFunc(entries, func(e Copy) bool { return s.now().Sub(domain.Arrival(e.Alert)) > copiesFor })
	for _, alert := range alerts {
		entry := Copy{Alert: alert, Source: source}
		if !slices.Contains(all, entry) {
			all = append(all, entry)
			added = true
		}
	}
	return all, added
}
