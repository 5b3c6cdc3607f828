package meaning

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// countingModel is a Model on two cores that takes a while for each text. It counts the turns taken at a core: one
// for a text, or two for a lone text that found the other core idle.
func countingModel(each time.Duration) (*Model, *atomic.Int64) {
	var count atomic.Int64
	embed := func(text string, cores int) ([]float32, error) {
		count.Add(int64(cores))
		time.Sleep(each)
		return sumOfWords(text).Floats(), nil
	}
	return newModel(embed, 2), &count
}

func numbered(n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint("text ", i)
	}
	return texts
}

func mustEncode(t *testing.T, encoder Encoder, texts ...string) []Vector {
	t.Helper()
	vectors, err := encoder.Encode(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func TestQuantizingKeepsTheDirection(t *testing.T) {
	values := make([]float32, Dimensions)
	var squares float64
	for i := range values {
		values[i] = float32(math.Sin(float64(i * i)))
		squares += float64(values[i] * values[i])
	}
	var cosine float64
	for i, value := range Quantize(values).Floats() {
		cosine += float64(value*values[i]) / math.Sqrt(squares)
	}
	if math.Abs(cosine-1) > 1e-4 {
		t.Errorf("the cosine is %v", cosine)
	}
	if got := Cosine(nil, Quantize(values)) + Cosine(Quantize(values), nil); got != 0 {
		t.Errorf("the cosine with no vector is %v", got)
	}
}

func TestATextIsEncodedOnceAndTheCacheIsBounded(t *testing.T) {
	model, count := countingModel(0)
	fresh := mustEncode(t, model, numbered(5)...)
	cached := mustEncode(t, model, numbered(5)...)
	if count.Load() != 5 || !reflect.DeepEqual(fresh, cached) {
		t.Errorf("encoded %d texts; the same vectors: %v", count.Load(), reflect.DeepEqual(fresh, cached))
	}
	mustEncode(t, model, numbered(cachedVectors+10)...)
	if model.cache.Len() != cachedVectors {
		t.Errorf("the cache has %d vectors", model.cache.Len())
	}
}

func TestAFloodDoesNotHoldUpAnotherCallAndStopsAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model, count := countingModel(time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second+time.Millisecond)
		defer cancel()
		var flood []Vector
		ended := make(chan error)
		go func() {
			var err error
			flood, err = model.Encode(ctx, numbered(1000))
			ended <- err
		}()
		synctest.Wait()

		began := time.Now()
		mustEncode(t, model, "urgent")
		if took := time.Since(began); took > 2*time.Second {
			t.Errorf("one text took %v", took)
		}
		if err := <-ended; !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the flood ended with %v", err)
		}
		// The urgent text may borrow the other core between two of the flood's, so only the number of turns is fixed.
		if count.Load() != 62 || len(flood) != 1000 || flood[0] == nil || flood[999] != nil {
			t.Errorf("two cores had %d turns in 31 seconds, and returned %d vectors", count.Load(), len(flood))
		}
	})
}

func TestOnlyALoneTextGetsTheIdleCore(t *testing.T) {
	var used atomic.Int64
	embed := func(text string, cores int) ([]float32, error) {
		used.Add(int64(cores))
		return sumOfWords(text).Floats(), nil
	}
	for _, c := range []struct{ cores, texts, want int }{{2, 1, 2}, {1, 1, 1}, {2, 5, 5}} {
		used.Store(0)
		mustEncode(t, newModel(embed, c.cores), numbered(c.texts)...)
		if int(used.Load()) != c.want {
			t.Errorf("%d texts on %d cores took %d turns", c.texts, c.cores, used.Load())
		}
	}
}

func TestVectorsOnDiskAreThoseOfAnEarlierRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "vectors.db")
	first, _ := countingModel(0)
	fresh := mustEncode(t, OnDisk(first, path), numbered(diskBatch+1)...)

	second, count := countingModel(0)
	again := mustEncode(t, OnDisk(second, path), numbered(diskBatch+3)...)
	if count.Load() != 2 || !reflect.DeepEqual(fresh, again[:len(fresh)]) || again[diskBatch+2] == nil {
		t.Errorf("the second run encoded %d texts, or its vectors differ", count.Load())
	}
}

func TestADamagedCacheFileCostsOnlyTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vectors.db")
	if err := os.WriteFile(path, []byte("not a database"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := mustEncode(t, OnDisk(StandIn{}, path), "one")
	if !reflect.DeepEqual(got, mustEncode(t, StandIn{}, "one")) {
		t.Error("the vector differs")
	}
}
