package bolt

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

// view reads a snapshot. Pick takes what it needs of the layers, which it must not keep, since commits wait for it.
// Read then has the file as it was below them.
func (t *Table) view(pick func(layers), read func(items *bbolt.Cursor)) error {
	t.layersMu.RLock()
	pick(t.layers)
	tx, err := t.db.Begin(false)
	t.layersMu.RUnlock()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it fails only for a transaction that has ended
	read(tx.Bucket(itemsBucket).Cursor())
	return nil
}

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	if err := cmp.Or(ctx.Err(), table.CheckKeys(keys...)); err != nil {
		return nil, err
	}
	now := t.now().Unix()
	latest := make([][]byte, len(keys))
	pick := func(l layers) {
		for i, key := range keys {
			latest[i] = l.get(key)
		}
	}
	var found map[table.Key]table.Item
	err := t.view(pick, func(items *bbolt.Cursor) {
		want := make([]byte, 0, 128)
		var billed int64
		for i, key := range keys {
			r := parseRecord(latest[i])
			if latest[i] == nil {
				want = appendKey(want[:0], key)
				r = find(items, want)
			}
			billed += units(r.size, readUnitBytes)
			if !r.live(now) {
				continue
			}
			if found == nil { // many reads find nothing
				found = make(map[table.Key]table.Item, len(keys)-i)
			}
			found[key] = r.item(key)
		}
		t.billReads(billed, c)
	})
	return found, err
}

// find returns the record under a key, which is zero if there is none.
func find(cursor *bbolt.Cursor, key []byte) record {
	if found, value := cursor.Seek(key); bytes.Equal(found, key) {
		return parseRecord(value)
	}
	return record{}
}

// Query implements table.Table.
func (t *Table) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	if err := cmp.Or(ctx.Err(), table.CheckRange(r)); err != nil {
		return nil, err
	}
	now := t.now().Unix()
	from, before := bounds(r)
	var latest []row
	var items []table.Item
	err := t.view(func(l layers) { latest = l.within(r.Partition, from, before) }, func(cursor *bbolt.Cursor) {
		size := 0
		for next := range overlay(latest, storedRows(cursor, r.Partition, from, before, r.Reverse), r.Reverse) {
			rec := parseRecord(next.value)
			size += rec.size
			if !rec.live(now) {
				continue
			}
			items = append(items, rec.item(table.Key{Partition: r.Partition, Sort: next.sort}))
			if len(items) == r.Limit {
				break
			}
		}
		t.billReads(units(size, readUnitBytes), r.Consistency)
	})
	return items, err
}

// overlay yields the latest rows, which it may reorder, among the stored ones that they have not replaced.
func overlay(latest []row, stored iter.Seq[row], reverse bool) iter.Seq[row] {
	return func(yield func(row) bool) {
		direction := 1
		if reverse {
			direction = -1
			slices.Reverse(latest)
		}
		for old := range stored {
			replaced := false
			for len(latest) > 0 && direction*strings.Compare(latest[0].sort, old.sort) <= 0 {
				replaced = latest[0].sort == old.sort
				if !yield(latest[0]) {
					return
				}
				latest = latest[1:]
			}
			if !replaced && !yield(old) {
				return
			}
		}
		slices.Values(latest)(yield)
	}
}

// storedRows yields the file's rows from one sort key up to, but not including, another.
func storedRows(cursor *bbolt.Cursor, partition, from, before string, reverse bool) iter.Seq[row] {
	return func(yield func(row) bool) {
		low := encodeKey(table.Key{Partition: partition, Sort: from})
		high := encodeKey(table.Key{Partition: partition, Sort: before})
		sortOffset := len(low) - len(from)
		k, v, step := begin(cursor, low, high, reverse)
		for ; bytes.Compare(low, k) <= 0 && bytes.Compare(k, high) < 0; k, v = step() {
			if !yield(row{sort: string(k[sortOffset:]), value: v}) {
				return
			}
		}
	}
}

// begin moves a cursor to the first entry in the direction of travel, and returns how to step to the next.
func begin(cursor *bbolt.Cursor, low, high []byte, reverse bool) (key, value []byte, step func() ([]byte, []byte)) {
	if !reverse {
		key, value = cursor.Seek(low)
		return key, value, cursor.Next
	}
	if beyond, _ := cursor.Seek(high); beyond == nil {
		key, value = cursor.Last()
	} else {
		key, value = cursor.Prev()
	}
	return key, value, cursor.Prev
}

// bounds turns a range into the sort keys from one up to, but not including, another.
func bounds(r table.Range) (from, before string) {
	from = r.From
	before = "\xff" // no UTF-8 text has this byte
	if r.To != "" {
		before = r.To + "\x00"
	}
	if r.After != "" && r.Reverse {
		before = min(before, r.After)
	} else if r.After != "" {
		from = max(from, r.After+"\x00")
	}
	return from, before
}

// Scan implements table.Table.
func (t *Table) Scan(ctx context.Context, after table.Key, limit int) (items []table.Item, next table.Key, err error) {
	if err := ctx.Err(); err != nil {
		return nil, next, err
	}
	now := t.now().Unix()
	size := 0
	// Here a row's sort key is its whole stored key, since a scan crosses partitions.
	first := append(encodeKey(after), 0)
	var latest map[string][]byte
	err = t.view(func(l layers) { latest = l.from(first) }, func(cursor *bbolt.Cursor) {
		var rows []row
		for _, key := range slices.Sorted(maps.Keys(latest)) {
			rows = append(rows, row{sort: key, value: latest[key]})
		}
		stored := func(yield func(row) bool) {
			k, v := cursor.Seek(first)
			for k != nil && yield(row{sort: string(k), value: v}) {
				k, v = cursor.Next()
			}
		}
		for r := range overlay(rows, stored, false) {
			if len(items) >= max(1, limit) {
				next = items[len(items)-1].Key
				break
			}
			rec := parseRecord(r.value)
			size += rec.size
			if rec.live(now) {
				items = append(items, rec.item(decodeKey(r.sort)))
			}
		}
	})
	t.billReads(units(size, readUnitBytes), table.Strong)
	return items, next, err
}
