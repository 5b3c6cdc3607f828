package bolt

import (
	"context"
	"fmt"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

// edit is one write, encoded. All that can be is done before the transaction, which runs on one core.
type edit struct {
	key, value []byte // a nil value deletes
	expires    int64  // the second that it sets, or zero
	old        record
}

func prepare(writes []table.Write) []edit {
	edits := make([]edit, len(writes))
	for i, w := range writes {
		edits[i].key = encodeKey(w.Key)
		if w.Action == table.Put {
			edits[i].value = encodeRecord(w.Item, w.Size())
		}
		if w.Action == table.Put || w.Action == table.Add {
			edits[i].expires = expirySecond(w.Expires)
		}
	}
	return edits
}

func (e edit) writeUnits() int64 {
	return units(max(e.old.size, parseRecord(e.value).size), writeUnitBytes)
}

// Write implements table.Table.
func (t *Table) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	if err := table.CheckWrites(writes); err != nil || len(writes) == 0 {
		return nil, err
	}
	edits := prepare(writes)
	expiries := expiryEntries(edits)
	applied := make([]bool, len(writes))
	now := t.now().Unix()
	err := t.file.Update(ctx, func(tx *bbolt.Tx) (wrote bool, err error) {
		b := bucketsOf(tx)
		for i, e := range edits {
			e.old = b.get(e.key)
			t.writes.Add(e.writeUnits())
			applied[i] = e.old.meets(writes[i].If, now)
			deletesNothing := e.value == nil && e.old.size == 0
			if !applied[i] || deletesNothing {
				continue
			}
			wrote = true
			if err := b.apply(e); err != nil {
				return true, err
			}
		}
		if !wrote {
			return false, nil
		}
		return true, b.noteExpiries(expiries)
	})
	if err != nil {
		return nil, err
	}
	return applied, nil
}

// Transact implements table.Table.
func (t *Table) Transact(ctx context.Context, writes ...table.Write) error {
	if err := table.CheckTransaction(writes); err != nil || len(writes) == 0 {
		return err
	}
	edits := prepare(writes)
	expiries := expiryEntries(edits)
	now := t.now().Unix()
	return t.file.Update(ctx, func(tx *bbolt.Tx) (wrote bool, refusal error) {
		b := bucketsOf(tx)
		for i, w := range writes {
			e := &edits[i]
			e.old = b.get(e.key)
			if !e.old.meets(w.If, now) {
				refusal = table.ErrCondition
			}
			if w.Action == table.Add {
				it := add(e.old, w.Item, now)
				size := it.Size()
				if size > table.MaxItemBytes {
					return false, fmt.Errorf("%w: an Add makes an item of %d bytes, over %d",
						table.ErrLimit, size, table.MaxItemBytes)
				}
				e.value = encodeRecord(it, size)
			}
			t.writes.Add(2 * e.writeUnits()) // a cancelled transaction is billed too
		}
		if refusal != nil {
			return false, refusal
		}
		for i, e := range edits {
			if writes[i].Action == table.Check {
				continue
			}
			wrote = true
			if err := b.apply(e); err != nil {
				return true, err
			}
		}
		if !wrote {
			return false, nil
		}
		return true, b.noteExpiries(expiries)
	})
}

func add(old record, delta table.Item, now int64) table.Item {
	if !old.live(now) {
		old = record{}
	}
	it := old.item(delta.Key)
	if it.Counters == nil {
		it.Counters = make(map[string]int64, len(delta.Counters))
	}
	for name, n := range delta.Counters {
		it.Counters[name] += n
	}
	if delta.Version != 0 {
		it.Version = delta.Version
	}
	if !delta.Expires.IsZero() {
		it.Expires = delta.Expires
	}
	return it
}

// buckets keeps the items, their expiry index and the count of stored bytes in step.
type buckets struct {
	items, expiry *bbolt.Bucket
	// finder serves every lookup, since Bucket.Get would allocate a cursor for each.
	finder *bbolt.Cursor
}

func bucketsOf(tx *bbolt.Tx) buckets {
	b := buckets{items: tx.Bucket(itemsBucket), expiry: tx.Bucket(expiryBucket)}
	// Most keys arrive in time order within their partition. An even split would leave pages half empty.
	b.items.FillPercent = 0.9
	b.expiry.FillPercent = 0.9
	b.finder = b.items.Cursor()
	return b
}

func (b buckets) get(key []byte) record { return find(b.finder, key) }

func (b buckets) apply(e edit) error {
	fresh := parseRecord(e.value)
	if err := b.items.SetSequence(b.items.Sequence() + storedBytes(fresh) - storedBytes(e.old)); err != nil {
		return err
	}
	if e.value == nil {
		return b.items.Delete(e.key)
	}
	return b.items.Put(e.key, e.value)
}

func storedBytes(r record) uint64 {
	if r.size == 0 {
		return 0
	}
	return uint64(r.size + itemOverheadBytes)
}
