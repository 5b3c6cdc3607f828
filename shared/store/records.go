package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Versioned is a record as it was read. Writing it back fails with ErrChanged if it has changed since.
// The zero version stands for a record that does not exist.
type Versioned[T any] struct {
	Value   T
	version int64
}

// Exists reports whether the record was found.
func (v Versioned[T]) Exists() bool { return v.version != 0 }

// unchanged is the condition that the record is still as it was read.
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

// put returns the write that stores a record, whatever is there.
func put[T any](k table.Key, value T) table.Write { return putIf(table.Always, k, value) }

// putIf returns the write that stores a record under a new version, if the condition holds.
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

// getEach calls found with each record that exists, and with the place of its key.
func getEach[T any](
	ctx context.Context, s *Store, c table.Consistency, keys []table.Key, found func(int, Versioned[T]),
) error {
	if len(keys) == 0 {
		return nil
	}
	items, err := s.table.Get(ctx, c, keys...)
	if err != nil {
		return failed("reading", keys[0].Partition, err)
	}
	for i, k := range keys {
		item, exists := items[k]
		if !exists {
			continue
		}
		record, err := decode[T](item)
		if err != nil {
			return err
		}
		found(i, record)
	}
	return nil
}

// getAll returns a record for each key, in order. Absent ones are zero.
func getAll[T any](ctx context.Context, s *Store, c table.Consistency, keys ...table.Key) ([]Versioned[T], error) {
	records := make([]Versioned[T], len(keys))
	if err := getEach(ctx, s, c, keys, func(i int, record Versioned[T]) { records[i] = record }); err != nil {
		return nil, err
	}
	return records, nil
}

// getMap returns the records that exist, by id.
func getMap[I comparable, T any](
	ctx context.Context, s *Store, c table.Consistency, ids []I, key func(I) table.Key,
) (map[I]T, error) {
	keys := make([]table.Key, len(ids))
	for i, id := range ids {
		keys[i] = key(id)
	}
	found := make(map[I]T, len(ids))
	err := getEach(ctx, s, c, keys, func(i int, record Versioned[T]) {
		if record.Exists() {
			found[ids[i]] = record.Value
		}
	})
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

// list returns the records of a range, in its order.
func list[T any](ctx context.Context, s *Store, r table.Range) ([]T, error) {
	items, err := s.table.Query(ctx, r)
	if err != nil {
		return nil, failed("listing", r.Partition, err)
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

// whole is the range of all of a partition, as it is now.
func whole(partition string) table.Range {
	return table.Range{Partition: partition, Consistency: table.Strong}
}

// write makes writes that need not happen together.
func (s *Store) write(ctx context.Context, writes ...table.Write) error {
	if len(writes) == 0 {
		return nil
	}
	if _, err := s.table.Write(ctx, writes...); err != nil {
		return failed("writing", writes[0].Partition, err)
	}
	return nil
}

// commit makes all of the writes or none. One write alone needs no transaction, which costs double.
func (s *Store) commit(ctx context.Context, writes ...table.Write) error {
	if len(writes) > 1 || writes[0].Action == table.Add {
		if err := s.table.Transact(ctx, writes...); err != nil {
			return failed("committing", writes[0].Partition, err)
		}
		return nil
	}
	applied, err := s.table.Write(ctx, writes...)
	if err != nil {
		return failed("writing", writes[0].Partition, err)
	}
	if !applied[0] {
		return failed("writing", writes[0].Partition, ErrChanged)
	}
	return nil
}

// purge deletes up to a page of a partition's items, and reports whether it is now empty.
func (s *Store) purge(ctx context.Context, partition string) (bool, error) {
	r := whole(partition)
	r.Limit = 1000
	items, err := s.table.Query(ctx, r)
	if err != nil {
		return false, failed("listing", partition, err)
	}
	writes := make([]table.Write, len(items))
	for i, item := range items {
		writes[i] = remove(item.Key)
	}
	return len(items) < r.Limit, s.write(ctx, writes...)
}

// failed says what was being done to a partition. It names the kind of record and the team but not the rest of the
// key, which may be a secret, or a word from a private feed.
func failed(doing, partition string, err error) error {
	a := addressOf(table.Key{Partition: partition})
	if a.team == directory {
		return fmt.Errorf("%s the directory's %s: %w", doing, a.kind, err)
	}
	return fmt.Errorf("%s %s of team %s: %w", doing, a.kind, a.team, err)
}
