// Package tabletest is the suite that every adapter of table.Table must pass.
package tabletest

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"feedme/shared/store/table"
)

// Open returns an empty table that reads the time from now.
type Open func(t *testing.T, now func() time.Time) table.Table

// Run runs the suite, each case on a table of its own.
func Run(t *testing.T, open Open) {
	for name, test := range map[string]func(*fixture){
		"round trip":           roundTrip,
		"many keys":            manyKeys,
		"conditions":           conditions,
		"expiry":               expiry,
		"ranges":               ranges,
		"long query":           longQuery,
		"scan":                 scan,
		"transactions":         transactions,
		"counters":             counters,
		"largest transaction":  largestTransaction,
		"limits":               limits,
		"one winner":           oneWinner,
		"concurrent additions": concurrentAdditions,
		"cancellation":         cancellation,
	} {
		t.Run(name, func(t *testing.T) {
			f := &fixture{T: t, now: time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)}
			f.table = open(t, func() time.Time { return f.now })
			test(f)
		})
	}
}

type fixture struct {
	*testing.T
	table table.Table
	now   time.Time
}

type counts = map[string]int64

func key(sort string) table.Key { return table.Key{Partition: "p", Sort: sort} }

func put(sort string, version int64, cond table.Condition) table.Write {
	return table.Write{Item: table.Item{Key: key(sort), Version: version}, If: cond}
}

func act(action table.Action, sort string, cond table.Condition) table.Write {
	return table.Write{Action: action, Item: table.Item{Key: key(sort)}, If: cond}
}

func add(sort string, c counts) table.Write {
	return table.Write{Action: table.Add, Item: table.Item{Key: key(sort), Counters: c}}
}

func (f *fixture) wantErr(got, want error) {
	f.Helper()
	if !errors.Is(got, want) {
		f.Fatalf("got error %v, want %v", got, want)
	}
}

func equal[T any](f *fixture, got, want T) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func (f *fixture) write(writes ...table.Write) []bool {
	f.Helper()
	applied, err := f.table.Write(f.Context(), writes...)
	f.wantErr(err, nil)
	return applied
}

func (f *fixture) transact(want error, writes ...table.Write) {
	f.Helper()
	f.wantErr(f.table.Transact(f.Context(), writes...), want)
}

func (f *fixture) get(keys ...table.Key) map[table.Key]table.Item {
	f.Helper()
	items, err := f.table.Get(f.Context(), table.Strong, keys...)
	f.wantErr(err, nil)
	return items
}

func (f *fixture) item(sort string) table.Item {
	f.Helper()
	return f.get(key(sort))[key(sort)]
}

// sorts queries partition "p" and returns the sort keys.
func (f *fixture) sorts(r table.Range) []string {
	f.Helper()
	r.Partition = "p"
	r.Consistency = table.Strong
	items, err := f.table.Query(f.Context(), r)
	f.wantErr(err, nil)
	var sorts []string
	for _, it := range items {
		sorts = append(sorts, it.Sort)
	}
	return sorts
}
