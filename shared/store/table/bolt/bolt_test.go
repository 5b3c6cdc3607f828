package bolt_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
	"feedme/shared/store/table/tabletest"
)

func open(t testing.TB, path string, now func() time.Time, opts bolt.Options) *bolt.Table {
	t.Helper()
	tb, err := bolt.Open(path, now, opts)
	must(t, err)
	t.Cleanup(func() { must(t, tb.Close()) })
	return tb
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "table.db") }

func put(sort string, size int, expires time.Time) table.Write {
	return table.Write{Item: table.Item{Key: table.Key{Partition: "p", Sort: sort}, Data: make([]byte, size), Expires: expires}}
}

var fast = bolt.Options{NoSync: true}

func TestConformance(t *testing.T) {
	tabletest.Run(t, func(t *testing.T, now func() time.Time) table.Table { return open(t, tempPath(t), now, fast) })
}

func TestUsageFollowsDynamoDBsRounding(t *testing.T) {
	path, ctx := tempPath(t), t.Context()
	tb := open(t, path, time.Now, fast)
	const overhead = len("p") + len("p") + len("s") + len("a") + len("d")
	a, b := put("a", 1024-overhead, time.Time{}), put("b", 4097-overhead, time.Time{})
	refused := put("b", 1, time.Time{})
	refused.If = table.Absent
	absent := table.Key{Partition: "p", Sort: "absent"}

	before := tb.Usage()
	step := func(name string, reads, writes float64, err error) {
		t.Helper()
		must(t, err)
		u := tb.Usage()
		if r, w := u.ReadUnits-before.ReadUnits, u.WriteUnits-before.WriteUnits; r != reads || w != writes {
			t.Errorf("%s: %v reads and %v writes, want %v and %v", name, r, w, reads, writes)
		}
		before = u
	}
	_, err := tb.Write(ctx, a, b)
	step("each started KB", 0, 1+5, err)
	_, err = tb.Write(ctx, refused)
	step("a failed condition, by the larger item", 0, 5, err)
	step("a transaction", 0, 2, tb.Transact(ctx, a))
	_, err = tb.Get(ctx, table.Strong, a.Key, b.Key, absent)
	step("each key", 1+2+1, 0, err)
	_, err = tb.Query(ctx, table.Range{Partition: "p", Consistency: table.Eventual})
	step("a query's total, halved", 1, 0, err)

	must(t, tb.Close())
	if got, want := open(t, path, time.Now, fast).Usage().StoredBytes, int64(1024+4097+2*100); got != want {
		t.Errorf("%d bytes stored after reopening, want %d", got, want)
	}
}

func TestAddCannotGrowAnItemPastTheLimit(t *testing.T) {
	tb, full := open(t, tempPath(t), time.Now, fast), put("a", table.MaxItemBytes-10, time.Time{})
	must(t, tb.Transact(t.Context(), full))
	add := table.Write{Action: table.Add, Item: table.Item{Key: full.Key, Counters: map[string]int64{"one more": 1}}}
	if err := tb.Transact(t.Context(), add); !errors.Is(err, table.ErrLimit) {
		t.Fatalf("got %v, want ErrLimit", err)
	}
}

func TestSweepRemovesOnlyWhatExpiredAndReusesItsSpace(t *testing.T) {
	now, path, ctx := time.Unix(2e9, 0), tempPath(t), t.Context()
	tb := open(t, path, func() time.Time { return now }, fast)
	must(t, tb.Transact(ctx, put("renewed", 1, now.Add(time.Hour)), put("kept", 1, now.Add(time.Hour))))
	must(t, tb.Transact(ctx, put("renewed", 1, now.Add(1000*time.Hour)), put("kept", 1, time.Time{})))
	stored := tb.Usage().StoredBytes

	var sizes []int64
	for round := range 6 {
		writes := make([]table.Write, 2500)
		for i := range writes {
			writes[i] = put(fmt.Sprintf("%d-%04d", round, i), 500, now.Add(time.Hour))
		}
		_, err := tb.Write(ctx, writes...)
		must(t, err)
		now = now.Add(time.Hour)
		if n, err := tb.Sweep(ctx); n != len(writes) || err != nil {
			t.Fatalf("swept %d (%v), want %d", n, err, len(writes))
		}
		info, err := os.Stat(path)
		must(t, err)
		sizes = append(sizes, info.Size())
	}
	if got := tb.Usage().StoredBytes; got != stored {
		t.Errorf("%d bytes stored, want %d", got, stored)
	}
	// bbolt picks free pages in the order of a map, so now and then it finds no few in a row, and adds some. A round
	// that reused nothing would add 1.25 MB.
	const fewPages = 64 << 10
	if sizes[5] > sizes[1]+fewPages {
		t.Errorf("the file keeps growing: %v", sizes)
	}
}

// BenchmarkWrite is 64 writers, each durably adding an alert's decisions to 12 users' histories.
func BenchmarkWrite(b *testing.B) {
	tb := open(b, tempPath(b), time.Now, bolt.Options{})
	var next atomic.Int64
	const users = 12
	b.SetParallelism(32)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			writes, sort := make([]table.Write, users), fmt.Sprintf("%012d", next.Add(1))
			for i := range writes {
				writes[i] = put(sort, 400, time.Now().Add(time.Hour))
				writes[i].Partition, writes[i].If = fmt.Sprint("user", i), table.Absent
			}
			if _, err := tb.Write(b.Context(), writes...); err != nil {
				b.Error(err)
			}
		}
	})
	b.ReportMetric(float64(b.N*users)/b.Elapsed().Seconds(), "items/s")
}

// BenchmarkGet reads an alert's 90 features, of 26 counters each, out of 50,000.
func BenchmarkGet(b *testing.B) {
	tb := open(b, tempPath(b), time.Now, fast)
	counters := map[string]int64{}
	for i := range 26 {
		counters[fmt.Sprint("user", i)] = int64(i)
	}
	keys := make([]table.Key, 50_000)
	for i := range keys {
		keys[i] = table.Key{Partition: fmt.Sprint("feature", i*7919%len(keys)), Sort: "counts"}
		must(b, tb.Transact(b.Context(), table.Write{Item: table.Item{Key: keys[i], Counters: counters}}))
	}
	const features = 90
	for i := 0; b.Loop(); i++ {
		_, err := tb.Get(b.Context(), table.Eventual, keys[i*features%(len(keys)-features):][:features]...)
		must(b, err)
	}
	b.ReportMetric(float64(b.N*features)/b.Elapsed().Seconds(), "items/s")
}
