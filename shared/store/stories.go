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
	// storyFor is how long a story makes later copies duplicates.
	storyFor = 7 * 24 * time.Hour
	// maxStoryEntries bounds the item of a story that keeps coming.
	maxStoryEntries = 20
)

// StoryEntry is one alert in the index of stories.
type StoryEntry struct {
	Alert  string `cbor:"1,keyasint"`
	Source string `cbor:"2,keyasint"`
}

// IndexStories enters a source's alerts under their story keys, and returns each key's entries of the last
// week in the order in which they were made. It is safe to repeat.
func (s *Store) IndexStories(
	ctx context.Context, team, source string, alertsByKey map[string][]string,
) (map[string][]StoryEntry, error) {
	entries := make(map[string][]StoryEntry, len(alertsByKey))
	unwritten := slices.Sorted(maps.Keys(alertsByKey))
	err := Retry(ctx, MaxTries, func() error {
		keys := make([]table.Key, len(unwritten))
		for i, story := range unwritten {
			keys[i] = one(team, "story", story)
		}
		stored, err := getAll[[]StoryEntry](ctx, s, table.Strong, keys...)
		if err != nil {
			return err
		}

		var writes []table.Write
		var changed []string
		for i, story := range unwritten {
			all, added := s.withEntries(stored[i].Value, source, alertsByKey[story])
			entries[story] = all
			if added {
				latest := all[max(0, len(all)-maxStoryEntries):]
				writes = append(writes, expiring(putIf(stored[i].unchanged(), keys[i], latest), s.now().Add(storyFor)))
				changed = append(changed, story)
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
		for i, story := range changed {
			if !applied[i] {
				unwritten = append(unwritten, story)
			}
		}
		if len(unwritten) > 0 {
			return ErrChanged
		}
		return nil
	})
	return entries, err
}

// withEntries drops a story's old entries, adds those of a source's alerts, and reports whether any was new.
func (s *Store) withEntries(entries []StoryEntry, source string, alerts []string) (all []StoryEntry, added bool) {
	all = slices.DeleteFunc(entries, func(e StoryEntry) bool { return s.now().Sub(domain.Arrival(e.Alert)) > storyFor })
	for _, alert := range alerts {
		entry := StoryEntry{Alert: alert, Source: source}
		if !slices.Contains(all, entry) {
			all = append(all, entry)
			added = true
		}
	}
	return all, added
}
