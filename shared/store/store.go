// Package store keeps FeedMe's records in a table. It is the only package that knows keys and encodings.
//
// A missing record is domain.ErrNotFound where one was asked for, and left out where many were.
// Every partition starts with its team, except those of the directory, which start with "*".
package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// ErrChanged means that a record changed after it was read. Read it again and redo the work.
var ErrChanged = table.ErrCondition

// Store reads and writes records. It is safe for concurrent use.
type Store struct {
	table table.Table
	now   func() time.Time
}

// New returns a store over t.
func New(t table.Table, now func() time.Time) *Store { return &Store{t, now} }

const directory = "*"

func partition(parts ...string) string { return strings.Join(parts, "/") }

// one is the key of an item that has a partition to itself.
func one(parts ...string) table.Key { return table.Key{Partition: partition(parts...), Sort: "-"} }

// in is the key of one item among those of a partition.
func in(partition, sort string) table.Key { return table.Key{Partition: partition, Sort: sort} }

// Versioned is a record as it was read. Writing it back fails with ErrChanged if it has changed since.
// The zero version stands for a record that does not exist.
type Versioned[T any] struct {
	Value   T
	version int64
}

// Exists reports whether the record was found.
func (v Versioned[T]) Exists() bool { return v.version != 0 }

func (v Versioned[T]) unchanged() table.Condition {
	if !v.Exists() {
		return table.Absent
	}
	return table.Condition(v.version)
}

var (
	encoding, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano, ShortestFloat: cbor.ShortestFloat16}.EncMode()
	decoding, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

func put[T any](k table.Key, value T) table.Write { return putIf(table.Always, k, value) }

func putIf[T any](condition table.Condition, k table.Key, value T) table.Write {
	data, err := encoding.Marshal(value)
	if err != nil {
		panic(err) // only a type that CBOR cannot hold, which no input can cause
	}
	return table.Write{Item: table.Item{Key: k, Data: data, Version: newVersion()}, If: condition}
}

func newVersion() int64 { return 1 + rand.Int64N(1<<52) }

func expiring(w table.Write, at time.Time) table.Write {
	w.Expires = at
	return w
}

func remove(k table.Key) table.Write {
	return table.Write{Action: table.Delete, Item: table.Item{Key: k}}
}

func decode[T any](item table.Item) (Versioned[T], error) {
	v := Versioned[T]{version: item.Version}
	if err := decoding.Unmarshal(item.Data, &v.Value); err != nil {
		return v, fmt.Errorf("decoding %s %s: %w", item.Partition, item.Sort, err)
	}
	return v, nil
}

// getAll returns a record for each key, in order. Absent ones are zero.
func getAll[T any](ctx context.Context, s *Store, c table.Consistency, keys ...table.Key) ([]Versioned[T], error) {
	items, err := s.table.Get(ctx, c, keys...)
	if err != nil {
		return nil, err
	}
	records := make([]Versioned[T], len(keys))
	for i, k := range keys {
		if item, ok := items[k]; ok {
			if records[i], err = decode[T](item); err != nil {
				return nil, err
			}
		}
	}
	return records, nil
}

// getMap returns the records that exist, by id.
func getMap[I comparable, T any](ctx context.Context, s *Store, c table.Consistency, ids []I, key func(I) table.Key) (map[I]T, error) {
	keys := make([]table.Key, len(ids))
	for i, id := range ids {
		keys[i] = key(id)
	}
	records, err := getAll[T](ctx, s, c, keys...)
	found := make(map[I]T, len(records))
	for i, record := range records {
		if record.Exists() {
			found[ids[i]] = record.Value
		}
	}
	return found, err
}

// lookup returns a record, which is zero if absent.
func lookup[T any](ctx context.Context, s *Store, k table.Key) (Versioned[T], error) {
	if table.CheckKeys(k) != nil {
		return Versioned[T]{}, nil // ids come from outside, and no record has such a one
	}
	records, err := getAll[T](ctx, s, table.Strong, k)
	if err != nil {
		return Versioned[T]{}, err
	}
	return records[0], nil
}

// get returns a record that must exist. What names it for the user.
func get[T any](ctx context.Context, s *Store, k table.Key, what string) (Versioned[T], error) {
	record, err := lookup[T](ctx, s, k)
	if err == nil && !record.Exists() {
		err = domain.ErrNotFound.Errorf("there is no such %s; check the id", what)
	}
	return record, err
}

func list[T any](ctx context.Context, s *Store, r table.Range) ([]T, error) {
	items, err := s.table.Query(ctx, r)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(items))
	for i, item := range items {
		record, err := decode[T](item)
		if err != nil {
			return nil, err
		}
		values[i] = record.Value
	}
	return values, nil
}

func whole(partition string) table.Range {
	return table.Range{Partition: partition, Consistency: table.Strong}
}

func (s *Store) write(ctx context.Context, writes ...table.Write) error {
	if len(writes) == 0 {
		return nil
	}
	_, err := s.table.Write(ctx, writes...)
	return err
}

// commit makes all of the writes or none. One write alone needs no transaction, which costs double.
func (s *Store) commit(ctx context.Context, writes ...table.Write) error {
	if len(writes) > 1 || writes[0].Action == table.Add {
		return s.table.Transact(ctx, writes...)
	}
	applied, err := s.table.Write(ctx, writes...)
	if err == nil && !applied[0] {
		return ErrChanged
	}
	return err
}

// Conflicted reports whether err means that other writers got in the way, so that nothing was written.
func Conflicted(err error) bool {
	return errors.Is(err, ErrChanged) || errors.Is(err, table.ErrContended)
}

// Retry calls attempt again, after a jittered pause, for as long as it is Conflicted: at most tries times.
func Retry(ctx context.Context, tries uint, attempt func() error) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 2 * time.Millisecond, RandomizationFactor: 1, Multiplier: 2, MaxInterval: 250 * time.Millisecond}
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		if last = attempt(); Conflicted(last) {
			return struct{}{}, last
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries))
	if err != nil {
		return err
	}
	return last
}

// MaxTries is how often to Retry work that has no queue to fall back on.
const MaxTries = 20

// update changes a record that must exist. Change may be called more than once.
func update[T any](ctx context.Context, s *Store, k table.Key, what string, change func(*T) error) (T, error) {
	var record Versioned[T]
	err := Retry(ctx, MaxTries, func() (err error) {
		if record, err = get[T](ctx, s, k, what); err != nil {
			return err
		}
		if err := change(&record.Value); err != nil {
			return err
		}
		return s.commit(ctx, putIf(record.unchanged(), k, record.Value))
	})
	return record.Value, err
}

// purge deletes up to a page of a partition's items, and reports whether it is now empty.
func (s *Store) purge(ctx context.Context, partition string) (bool, error) {
	r := whole(partition)
	r.Limit = 1000
	items, err := s.table.Query(ctx, r)
	if err != nil {
		return false, err
	}
	writes := make([]table.Write, len(items))
	for i, item := range items {
		writes[i] = remove(item.Key)
	}
	return len(items) < r.Limit, s.write(ctx, writes...)
}
