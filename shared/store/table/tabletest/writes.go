package tabletest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"feedme/shared/store/table"
)

func conditions(f *fixture) {
	equal(f, f.write(put("a", 1, table.Absent), put("b", 1, 7), put("c", 1, table.Always)), []bool{true, false, true})
	equal(f, f.write(put("a", 2, table.Absent), put("c", 2, 1)), []bool{false, true})
	equal(f, f.write(put("c", 3, 1)), []bool{false})
	equal(f, []int64{f.item("a").Version, f.item("b").Version, f.item("c").Version}, []int64{1, 0, 2})

	got := f.write(act(table.Delete, "a", 9), act(table.Delete, "b", table.Always), act(table.Delete, "c", 2))
	equal(f, got, []bool{false, true, true})
	equal(f, f.write(act(table.Delete, "a", table.Absent), act(table.Delete, "c", 2)), []bool{false, false})
	equal(f, f.sorts(table.Range{}), []string{"a"})

	// A second Put of the same item is refused: only an adapter's own retry counts as the first.
	equal(f, f.write(put("a", 1, table.Absent)), []bool{false})
	f.write(put("unversioned", 0, table.Absent))
	equal(f, f.write(put("unversioned", 0, table.Absent)), []bool{false})
}

func transactions(f *fixture) {
	f.write(put("guard", 1, table.Always), put("old", 1, table.Always))
	change := func(guard table.Condition) []table.Write {
		return []table.Write{
			put("new", 1, table.Absent),
			act(table.Delete, "old", 1),
			add("sum", counts{"n": 1}),
			act(table.Check, "guard", guard),
		}
	}
	f.transact(table.ErrCondition, change(2)...)
	f.transact(table.ErrCondition, change(table.Absent)...)
	equal(f, f.sorts(table.Range{}), []string{"guard", "old"})
	f.transact(nil, change(1)...)
	f.transact(table.ErrCondition, change(1)...)
	equal(f, f.sorts(table.Range{}), []string{"guard", "new", "sum"})
	equal(f, f.item("sum").Counters, counts{"n": 1})
}

func counters(f *fixture) {
	existing := table.Item{Key: key("a"), Version: 3, Data: []byte("kept"), Counters: counts{"up": 1, "other": 5}}
	f.write(table.Write{Item: existing})
	first := add("a", counts{"up": 2, "word:a.b": -4, "v": 1})
	first.Expires = f.now.Add(time.Hour)
	f.transact(nil, first, add("empty", nil))
	f.transact(nil, add("a", counts{"up": -3}))
	equal(f, f.item("a"), table.Item{
		Key: key("a"), Version: 3, Data: []byte("kept"), Expires: first.Expires,
		Counters: counts{"up": 0, "other": 5, "word:a.b": -4, "v": 1},
	})
	equal(f, f.item("empty"), table.Item{Key: key("empty")})
	f.transact(table.ErrCondition, act(table.Check, "empty", table.Absent))
}

func numbered(n int) counts {
	c := counts{}
	for i := range n {
		c[fmt.Sprint("counter-", i)] = int64(i)
	}
	return c
}

func additions(n int) []table.Write {
	writes := make([]table.Write, n)
	for i := range writes {
		writes[i] = add(fmt.Sprint(i), counts{"n": 1})
	}
	return writes
}

func largestTransaction(f *fixture) {
	writes := additions(table.MaxTransactWrites)
	writes[0].Counters = numbered(table.MaxAdds)
	writes[0].Version = 7
	writes[0].Expires = f.now.Add(time.Hour)
	f.transact(nil, writes...)
	equal(f, f.item("0").Counters, numbered(table.MaxAdds))
	equal(f, f.item("0").Version, 7)
	equal(f, len(f.sorts(table.Range{})), table.MaxTransactWrites)
}

func limits(f *fixture) {
	at := func(partition, sort string, size int) table.Write {
		return table.Write{Item: table.Item{Key: table.Key{Partition: partition, Sort: sort}, Data: make([]byte, size)}}
	}
	long := func(n int) string { return strings.Repeat("k", n) }
	good := put("good", 1, table.Always)
	for _, bad := range []table.Write{
		at("", "s", 0), at("p", "", 0), at("p", "\xff", 0), at("p", "s", table.MaxItemBytes), good,
		at(long(table.MaxPartitionBytes+1), "s", 0), at("p", long(table.MaxSortBytes+1), 0),
		add("a", numbered(table.MaxAdds+1)), add("a", counts{"\xff": 1}),
		act(table.Add, "a", 1), act(table.Check, "a", table.Always),
	} {
		_, err := f.table.Write(f.Context(), good, bad)
		f.wantErr(err, table.ErrLimit)
		f.transact(table.ErrLimit, good, bad)
	}
	_, err := f.table.Write(f.Context(), add("a", counts{"n": 1}))
	f.wantErr(err, table.ErrLimit)
	_, err = f.table.Get(f.Context(), table.Strong, key(""))
	f.wantErr(err, table.ErrLimit)
	_, err = f.table.Query(f.Context(), table.Range{Partition: "p", After: long(table.MaxSortBytes + 1)})
	f.wantErr(err, table.ErrLimit)
	f.transact(table.ErrLimit, additions(table.MaxTransactWrites+1)...)
	var heavy []table.Write
	for i := range 11 {
		heavy = append(heavy, at("p", fmt.Sprint(i), 390<<10))
	}
	f.transact(table.ErrLimit, heavy...)
	equal(f, f.sorts(table.Range{}), nil)

	longest := at(long(table.MaxPartitionBytes), long(table.MaxSortBytes), 1)
	f.write(longest)
	equal(f, f.get(longest.Key)[longest.Key], longest.Item)
}

const racers = 16

func oneWinner(f *fixture) {
	var winners, version atomic.Int64
	var wg sync.WaitGroup
	for i := range int64(racers) {
		wg.Go(func() {
			applied, err := f.table.Write(f.Context(), put("lease", i+1, table.Absent))
			if err != nil {
				f.Error(err)
			} else if applied[0] {
				winners.Add(1)
				version.Store(i + 1)
			}
		})
	}
	wg.Wait()
	equal(f, winners.Load(), 1)
	equal(f, f.item("lease").Version, version.Load())
}

// concurrentAdditions also shows that a refused transaction disturbs no other.
func concurrentAdditions(f *fixture) {
	results := make([]error, racers)
	var wg sync.WaitGroup
	for i := range racers {
		wg.Go(func() {
			cond := []table.Condition{table.Absent, 7}[i%2]
			// Any adapter may turn a racer away. It has then written nothing, as the sum will show.
			results[i] = table.ErrContended
			for errors.Is(results[i], table.ErrContended) {
				results[i] = f.table.Transact(f.Context(), add("sum", counts{"n": 1}), put(fmt.Sprint(i), 1, cond))
			}
		})
	}
	wg.Wait()
	for i, err := range results {
		f.wantErr(err, []error{nil, table.ErrCondition}[i%2])
	}
	equal(f, f.item("sum").Counters, counts{"n": racers / 2})
}

func cancellation(f *fixture) {
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	_, err := f.table.Write(ctx, put("a", 1, table.Absent))
	f.wantErr(err, context.Canceled)
	f.wantErr(f.table.Transact(ctx, put("a", 1, table.Absent)), context.Canceled)
	_, err = f.table.Get(ctx, table.Strong, key("a"))
	f.wantErr(err, context.Canceled)
	equal(f, f.sorts(table.Range{}), nil)
}
