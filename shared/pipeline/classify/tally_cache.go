package classify

import (
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

const (
	// A team's features take at most about 5 MB.
	cachedTeams    = 8
	cachedCounters = 50_000
	// A tally that is read just after a rating may still lack it, so none is kept for longer than tallyLife.
	tallyLife = 10 * time.Minute
)

// TallyCache keeps tallies from one rating to the next. Batches share their readers, and many of their words.
// It is safe for concurrent use.
type TallyCache struct {
	teams *lru.Cache[string, *teamTallies]
}

// NewTallyCache returns an empty cache.
func NewTallyCache() *TallyCache {
	teams, _ := lru.New[string, *teamTallies](cachedTeams) // it fails only for a size that is not positive
	return &TallyCache{teams: teams}
}

// of returns what is kept for a team under the version of its totals. Any rating therefore empties it.
func (c *TallyCache) of(team string, version int64, now time.Time) *teamTallies {
	kept, ok := c.teams.Get(team)
	if !ok || kept.version != version || now.Sub(kept.began).Abs() > tallyLife {
		kept = &teamTallies{version: version, began: now}
		c.teams.Add(team, kept)
	}
	return kept
}

// teamTallies is one team's part of a TallyCache. The zero value is empty.
type teamTallies struct {
	version int64
	began   time.Time

	mu       sync.Mutex
	features tally.Features
	readers  domain.Tallies
	// counters is the size of the two: one for each tally, and one for each of its members or counters.
	counters int
}

// fill gives each name in features and in readers its kept tally, and returns the names that have none.
func (t *teamTallies) fill(features tally.Features, readers domain.Tallies) (missingFeatures, missingReaders []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return fillFrom(t.features, features), fillFrom(t.readers, readers)
}

func fillFrom[T any](kept, wanted map[string]T) (missing []string) {
	for name := range wanted {
		if found, ok := kept[name]; ok {
			wanted[name] = found
		} else {
			missing = append(missing, name)
		}
	}
	return missing
}

// keep adds tallies. When it is full it starts afresh, and the common words are soon back.
func (t *teamTallies) keep(features tally.Features, readers domain.Tallies) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.features == nil || t.counters > cachedCounters {
		t.features = tally.Features{}
		t.readers = domain.Tallies{}
		t.counters = 0
	}
	for name, f := range features {
		t.features[name] = f
		t.counters += 1 + len(f.Members)
	}
	for name, counters := range readers {
		t.readers[name] = counters
		t.counters += 1 + len(counters)
	}
}
