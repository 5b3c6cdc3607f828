package classify

import (
	"context"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/store"
)

const (
	// cachedIndexes is how many teams' indexes a process keeps. One of the largest size takes about 6 MB.
	cachedIndexes = 16
	// sketchesPerPage keeps a page of the log within the table's limit on an item.
	sketchesPerPage = 1000
	// maxTurnWait is how long a batch waits behind another whose call to the table hangs.
	maxTurnWait = time.Second
)

// SketchCache keeps teams' indexes of sketches between batches, so that a batch reads only what other processes
// have added since. It is safe for concurrent use.
type SketchCache struct {
	teams *lru.Cache[string, *teamSketches]
}

// NewSketchCache returns an empty cache.
func NewSketchCache() *SketchCache {
	teams, _ := lru.New[string, *teamSketches](cachedIndexes) // fails only for a size that is not positive
	return &SketchCache{teams: teams}
}

func (c *SketchCache) of(team string) *teamSketches {
	if cached, found := c.teams.Get(team); found {
		return cached
	}
	fresh := &teamSketches{team: team, turn: make(chan struct{}, 1)}
	if earlier, found, _ := c.teams.PeekOrAdd(team, fresh); found {
		return earlier
	}
	return fresh
}

// teamSketches is this process's copy of one team's log.
type teamSketches struct {
	team string
	// turn is held by the batch that is reading and extending the log. It only spares the others writes that
	// would be refused, since the log's numbers keep them in order in any case.
	turn chan struct{}

	mu    sync.Mutex
	index story.Index
	// last is the page up to which the index has the log.
	last store.SketchPage
	// queued has the sketches of the batches that wait for a turn. The next page takes them all, so a burst of
	// batches shares a few writes.
	queued []domain.Sketch
}

// enter brings the index up to date, and sees that some sketches are in it and in the log. It is safe to repeat.
func (t *teamSketches) enter(ctx context.Context, s *store.Store, now time.Time, sketches []domain.Sketch) error {
	t.mu.Lock()
	t.queued = append(t.queued, sketches...)
	t.mu.Unlock()
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-time.After(maxTurnWait):
	}

	return store.Retry(ctx, store.MaxTries, func() error {
		others, last, err := s.SketchesAfter(ctx, t.team, t.lastPage(), now.Add(-story.Window), story.MaxSketches)
		if err != nil {
			return err
		}
		t.add(others, last)
		for page := range slices.Chunk(t.unwritten(sketches), sketchesPerPage) {
			last, err = s.AppendSketches(ctx, t.team, last, page, story.Window)
			if err != nil {
				return err
			}
			t.add(page, last)
		}
		return nil
	})
}

// add enters in the index what the log has up to a page.
func (t *teamSketches) add(sketches []domain.Sketch, last store.SketchPage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, sketch := range sketches {
		t.index.Add(sketch)
	}
	t.last = max(t.last, last)
}

func (t *teamSketches) lastPage() store.SketchPage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

// unwritten returns what a batch is to write: nothing if another has written its sketches, and else those and all
// that are queued. If the write fails, each of the waiting batches still has its own.
func (t *teamSketches) unwritten(own []domain.Sketch) []domain.Sketch {
	t.mu.Lock()
	defer t.mu.Unlock()
	listed := map[string]bool{}
	isKnown := func(sketch domain.Sketch) bool {
		known := listed[sketch.Alert] || t.index.Has(sketch.Alert)
		listed[sketch.Alert] = true
		return known
	}
	t.queued = slices.DeleteFunc(t.queued, func(sketch domain.Sketch) bool { return t.index.Has(sketch.Alert) })
	if !slices.ContainsFunc(own, func(sketch domain.Sketch) bool { return !t.index.Has(sketch.Alert) }) {
		return nil
	}
	all := slices.DeleteFunc(slices.Concat(t.queued, own), isKnown)
	t.queued = nil
	return all
}

// matches returns the matches of a sketch that some users may have been told of. Only a second look, which comes
// after the alerts that followed, looks beyond the sketch's own place in the log.
func (t *teamSketches) matches(sketch domain.Sketch, users []string, secondLook bool) []story.Match {
	t.mu.Lock()
	defer t.mu.Unlock()
	if secondLook {
		return t.index.All(sketch, users)
	}
	return t.index.Earlier(sketch, users)
}
