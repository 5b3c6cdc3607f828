package meaning

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"feedme/shared/filter/meaning/bert"
)

// cachedVectors is how many vectors a Model keeps in memory, which takes about 6 MB.
const cachedVectors = 10_000

// A textKey stands for a text in the caches.
type textKey [sha256.Size]byte

func keyOf(text string) textKey {
	return sha256.Sum256([]byte(text))
}

// Model is the [Encoder] that runs the sentence model.
type Model struct {
	embed func(text string, cores int) ([]float32, error)
	cache *lru.Cache[textKey, Vector]
	cores int
	// turns has a place for each core, and serves its waiters in order. A call waits anew for each text, so one
	// with a few texts is not held up by another with thousands.
	turns *semaphore.Weighted
}

// usableCores is read at the start, since a server later raises GOMAXPROCS for threads that only wait.
var usableCores = runtime.GOMAXPROCS(0)

// Open returns the model of the [PackedFile] in a folder, which stays mapped for the rest of the process.
// It checks only the part of the file that every text needs. [Load] checks all.
func Open(folder string) (*Model, error) {
	network, err := bert.Open(filepath.Join(folder, PackedFile))
	if err != nil {
		return nil, fmt.Errorf("open the sentence model: %w", err)
	}
	return newModel(network.Embed, usableCores), nil
}

func newModel(embed func(string, int) ([]float32, error), cores int) *Model {
	cache, _ := lru.New[textKey, Vector](cachedVectors) // fails only for a size under 1
	return &Model{embed: embed, cache: cache, cores: cores, turns: semaphore.NewWeighted(int64(cores))}
}

// State is always Ready.
func (m *Model) State() State { return Ready }

// Encode implements [Encoder]. Cached vectors are returned even if ctx has ended.
func (m *Model) Encode(ctx context.Context, texts []string) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	var group errgroup.Group
	group.SetLimit(m.cores)
	for i, text := range texts {
		key := keyOf(text)
		if vector, found := m.cache.Get(key); found {
			vectors[i] = vector
			continue
		}
		group.Go(func() (err error) {
			vectors[i], err = m.compute(ctx, key, text, len(texts) == 1)
			return err
		})
	}
	err := group.Wait()
	return vectors, err
}

// compute lends idle cores to a text that came alone, as a pushed alert does, which then waits half as long.
func (m *Model) compute(ctx context.Context, key textKey, text string, alone bool) (Vector, error) {
	if err := m.turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.turns.Release(1)

	// Another caller may have had the same text while this one waited.
	if vector, found := m.cache.Get(key); found {
		return vector, nil
	}
	cores := 1
	if alone && m.turns.TryAcquire(bert.MaxCores-1) {
		defer m.turns.Release(bert.MaxCores - 1)
		cores = bert.MaxCores
	}
	values, err := m.embed(text, cores)
	if err != nil {
		return nil, fmt.Errorf("encode a text: %w", err)
	}
	vector := Quantize(values)
	m.cache.Add(key, vector)
	return vector, nil
}
