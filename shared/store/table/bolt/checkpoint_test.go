package bolt

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

// afterCrash opens a copy of a table's files as they are now.
func afterCrash(t *testing.T, tb *Table) *Table {
	t.Helper()
	return openAt(t, copyFiles(t, tb))
}

func copyFiles(t *testing.T, tb *Table) (path string) {
	t.Helper()
	tb.checkpointMu.Lock()
	defer tb.checkpointMu.Unlock()
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(filepath.Dir(tb.path))))
	return filepath.Join(folder, filepath.Base(tb.path))
}

// beginCheckpoint leaves a table as it is while a checkpoint writes the file.
func beginCheckpoint(t *testing.T, tb *Table) {
	tb.checkpointMu.Lock()
	defer tb.checkpointMu.Unlock()
	check(t, tb.settle())
	tb.switchLayers()
}

func TestTheFileCatchesUpSoonAfterAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tb := openAt(t, filepath.Join(t.TempDir(), "db"))
		fileAlone := func() *Table {
			synctest.Wait()
			path := copyFiles(t, tb)
			journals, _ := filepath.Glob(path + "-*")
			for _, name := range journals {
				check(t, os.Remove(name))
			}
			return openAt(t, path)
		}
		time.Sleep(time.Hour)
		check(t, tb.update(t.Context(), setting("a", 1)))
		expectKeys(t, fileAlone(), "")
		time.Sleep(checkpointDelay)
		expectKeys(t, fileAlone(), "a")
		check(t, tb.update(t.Context(), setting("b", checkpointBytes)))
		expectKeys(t, fileAlone(), "ab")
	})
}

// The table is compared with a map, wherever its items are, and whenever it crashes.
func TestReadsAndCrashesAgreeWithAMap(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	anySort := func() string { return string(rune('a' + chance.IntN(12))) }
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	want := map[string]int64{}
	for version := int64(1); version <= 600; version++ {
		write := table.Write{Item: table.Item{Key: table.Key{Partition: "p", Sort: anySort()}, Version: version}}
		write.Data = make([]byte, chance.IntN(50))
		write.If = table.Absent
		if old, exists := want[write.Sort]; exists {
			write.If = table.Condition(old)
		}
		want[write.Sort] = version
		if chance.IntN(3) == 0 {
			write.Action = table.Delete
			delete(want, write.Sort)
		}
		check(t, tb.Transact(t.Context(), write))

		switch chance.IntN(30) {
		case 0:
			check(t, tb.checkpoint())
		case 1, 2, 3:
			beginCheckpoint(t, tb)
		case 4:
			tb = afterCrash(t, tb)
		case 5:
			check(t, tb.Close())
			tb = openAt(t, tb.path)
		}

		r := table.Range{Partition: "p", From: anySort(), To: anySort(), Reverse: chance.IntN(2) == 0, Limit: 1 + chance.IntN(9)}
		sorts := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(sort string) bool { return sort < r.From || sort > r.To })
		if r.Reverse {
			slices.Reverse(sorts)
		}
		sorts = sorts[:min(len(sorts), r.Limit)]
		items, err := tb.Query(t.Context(), r)
		check(t, err)
		isLatest := func(item table.Item, sort string) bool { return item.Sort == sort && item.Version == want[sort] }
		if !slices.EqualFunc(items, sorts, isLatest) {
			t.Fatalf("after %d writes, %+v gives %v, want %v of %v", version, r, items, sorts, want)
		}
		key := table.Key{Partition: "p", Sort: anySort()}
		sorts = slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(sort string) bool { return sort <= key.Sort })
		if items, _, err = tb.Scan(t.Context(), key, 100); !slices.EqualFunc(items, sorts, isLatest) || err != nil {
			t.Fatalf("after %d writes, a scan after %s gives %v (%v), want %v of %v", version, key.Sort, items, err, sorts, want)
		}
		found, err := tb.Get(t.Context(), table.Strong, key)
		if found[key].Version != want[key.Sort] || err != nil {
			t.Fatalf("after %d writes, %s is %v (%v), want version %d", version, key.Sort, found, err, want[key.Sort])
		}
	}
}

func TestEachWriteIsReadBackWhileCheckpointsRun(t *testing.T) {
	tb, err := Open(filepath.Join(t.TempDir(), "db"), time.Now, Options{NoSync: true})
	check(t, err)
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			partition := fmt.Sprint(writer)
			for n := 1; n <= 100; n++ {
				err := tb.Transact(t.Context(), table.Write{Item: table.Item{Key: table.Key{Partition: partition, Sort: fmt.Sprint(n)}}})
				items, readErr := tb.Query(t.Context(), table.Range{Partition: partition})
				if len(items) != n || err != nil || readErr != nil {
					t.Errorf("read %d items of %d (%v, %v)", len(items), n, err, readErr)
				}
				if n%7 == writer {
					_ = tb.checkpoint() // Close reports a failure
				}
			}
		})
	}
	writers.Wait()
	check(t, tb.Close())
}

func TestACrashBetweenTheStepsOfACheckpointLosesNothing(t *testing.T) {
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	writes := make([]table.Write, 3*writesPerStep)
	for i := range writes {
		writes[i].Key = table.Key{Partition: "many", Sort: fmt.Sprint(i)}
		writes[i].Expires = time.Now().Add(time.Hour)
	}
	_, err := tb.Write(t.Context(), writes...)
	check(t, err)
	beginCheckpoint(t, tb)
	tb.checkpointMu.Lock()
	if all := tb.layers.settling.inStoredOrder(); len(all) > 0 { // unless the timer has come first
		err = tb.db.Update(func(tx *bbolt.Tx) error { return bucketsOf(tx).apply(all[:writesPerStep]) })
	}
	tb.checkpointMu.Unlock()
	check(t, err)

	tb = afterCrash(t, tb)
	items, err := tb.Query(t.Context(), table.Range{Partition: "many"})
	if len(items) != len(writes) || err != nil {
		t.Errorf("%d items of %d are left (%v)", len(items), len(writes), err)
	}
	tb.now = func() time.Time { return time.Now().Add(2 * time.Hour) }
	if swept, err := tb.Sweep(t.Context()); swept != len(writes) || err != nil || tb.Usage().StoredBytes != 0 {
		t.Errorf("%d were swept (%v), and %d bytes are left", swept, err, tb.Usage().StoredBytes)
	}
}

func TestSweepSparesAnItemThatIsRenewedMeanwhile(t *testing.T) {
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	item := table.Item{Key: table.Key{Partition: "p", Sort: "a"}, Expires: time.Unix(1, 0)}
	check(t, tb.Transact(t.Context(), table.Write{Item: item}))
	check(t, tb.checkpoint())
	item.Expires = time.Now().Add(time.Hour)
	check(t, tb.Transact(t.Context(), table.Write{Item: item}))
	_, _, err := tb.sweepOnce(time.Now().Unix())
	check(t, err)
	expectKeys(t, tb, "a")

	tb = afterCrash(t, tb)
	check(t, tb.checkpoint())
	expectKeys(t, tb, "a")
	if swept, _, err := tb.sweepOnce(item.Expires.Unix()); swept != 1 || err != nil || tb.Usage().StoredBytes != 0 {
		t.Errorf("in the end %d were swept (%v), and %d bytes are left", swept, err, tb.Usage().StoredBytes)
	}
}
