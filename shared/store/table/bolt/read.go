package bolt

import (
	"bytes"
	"cmp"
	"context"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	if err := cmp.Or(ctx.Err(), table.CheckKeys(keys...)); err != nil {
		return nil, err
	}
	now := t.now().Unix()
	found := make(map[table.Key]table.Item, len(keys))
	err := t.file.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(itemsBucket).Cursor() // unlike Bucket.Get, it allocates only once
		want := make([]byte, 0, 128)
		var billed int64
		for _, key := range keys {
			want = appendKey(want[:0], key)
			r := find(cursor, want)
			billed += units(r.size, readUnitBytes)
			if r.live(now) {
				found[key] = r.item(key)
			}
		}
		t.billReads(billed, c)
		return nil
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
	sortOffset := len(encodeKey(table.Key{Partition: r.Partition}))
	low, high := bounds(r)
	var items []table.Item
	err := t.file.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(itemsBucket).Cursor()
		k, v, step := begin(cursor, low, high, r.Reverse)
		size := 0
		for ; bytes.Compare(low, k) <= 0 && bytes.Compare(k, high) < 0; k, v = step() {
			rec := parseRecord(v)
			size += rec.size
			if !rec.live(now) {
				continue
			}
			items = append(items, rec.item(table.Key{Partition: r.Partition, Sort: string(k[sortOffset:])}))
			if len(items) == r.Limit {
				break
			}
		}
		t.billReads(units(size, readUnitBytes), r.Consistency)
		return nil
	})
	return items, err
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

// bounds turns a range into the stored keys from low up to, but not including, high.
func bounds(r table.Range) (low, high []byte) {
	from := r.From
	before := "\xff" // no UTF-8 text has this byte
	if r.To != "" {
		before = r.To + "\x00"
	}
	if r.After != "" && r.Reverse {
		before = min(before, r.After)
	} else if r.After != "" {
		from = max(from, r.After+"\x00")
	}
	return encodeKey(table.Key{Partition: r.Partition, Sort: from}),
		encodeKey(table.Key{Partition: r.Partition, Sort: before})
}

// Scan implements table.Table.
func (t *Table) Scan(ctx context.Context, after table.Key, limit int) (items []table.Item, next table.Key, err error) {
	if err := ctx.Err(); err != nil {
		return nil, next, err
	}
	now := t.now().Unix()
	size := 0
	err = t.file.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(itemsBucket).Cursor()
		for k, v := cursor.Seek(append(encodeKey(after), 0)); k != nil; k, v = cursor.Next() {
			if len(items) >= max(1, limit) {
				next = items[len(items)-1].Key
				break
			}
			rec := parseRecord(v)
			size += rec.size
			if rec.live(now) {
				items = append(items, rec.item(decodeKey(k)))
			}
		}
		return nil
	})
	t.billReads(units(size, readUnitBytes), table.Strong)
	return items, next, err
}
