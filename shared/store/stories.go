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
	// maxTellings bounds the item of a story that keeps coming.
	maxTellings = 20
)

// Telling is one alert of a story.
type Telling struct {
	Alert  string `cbor:"1,keyasint"`
	Source string `cbor:"2,keyasint"`
}

// TellStories enters a source's alerts under their story keys, and returns each key's tellings of the
// last week in the order in which they were entered. It is safe to repeat.
func (s *Store) TellStories(ctx context.Context, team, source string, alertsByKey map[string][]string) (map[string][]Telling, error) {
	told := make(map[string][]Telling, len(alertsByKey))
	left := slices.Sorted(maps.Keys(alertsByKey))
	return told, Retry(ctx, MaxTries, func() error {
		keys := make([]table.Key, len(left))
		for i, key := range left {
			keys[i] = one(team, "story", key)
		}
		stories, err := getAll[[]Telling](ctx, s, table.Strong, keys...)
		if err != nil {
			return err
		}
		var writes []table.Write
		var written []string
		for i, key := range left {
			tellings := slices.DeleteFunc(stories[i].Value, func(t Telling) bool { return s.now().Sub(domain.Arrival(t.Alert)) > storyFor })
			known := len(tellings)
			for _, alert := range alertsByKey[key] {
				if t := (Telling{alert, source}); !slices.Contains(tellings, t) {
					tellings = append(tellings, t)
				}
			}
			if told[key] = tellings; len(tellings) > known {
				write := putIf(stories[i].unchanged(), keys[i], tellings[max(0, len(tellings)-maxTellings):])
				writes, written = append(writes, expiring(write, s.now().Add(storyFor))), append(written, key)
			}
		}
		if len(writes) == 0 {
			return nil
		}
		applied, err := s.table.Write(ctx, writes...)
		if err != nil {
			return err
		}
		left = nil
		for i, key := range written {
			if !applied[i] {
				left = append(left, key)
			}
		}
		if len(left) > 0 {
			return ErrChanged
		}
		return nil
	})
}
