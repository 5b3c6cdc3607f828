package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

// edit is one write, encoded. All that can be is done before the transaction, which runs on one core.
type edit struct {
	key, value []byte // a nil value deletes
	old        record
}

func prepare(writes []table.Write) []edit {
	edits := make([]edit, len(writes))
	for i, w := range writes {
		edits[i].key = encodeKey(w.Key)
		if w.Action == table.Put {
			edits[i].value = encodeRecord(w.Item, w.Size())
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
	edits, applied, now := prepare(writes), make([]bool, len(writes)), t.now().Unix()
	err := t.file.Update(ctx, func(tx *bbolt.Tx) (wrote bool, err error) {
		b := bucketsOf(tx)
		for i, e := range edits {
			e.old = b.get(e.key)
			t.writes.Add(e.writeUnits())
			applied[i] = e.old.meets(writes[i].If, now)
			if !applied[i] || e.value == nil && e.old.size == 0 {
				continue
			}
			wrote = true
			if err := b.apply(e); err != nil {
				return true, err
			}
		}
		return wrote, nil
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
	edits, now := prepare(writes), t.now().Unix()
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
		return wrote, nil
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

// sweepStep is how many items one commit removes, so that other writers never wait long.
const sweepStep = 1000

// Sweep deletes the items that have expired, and returns how many. New items reuse their space.
func (t *Table) Sweep(ctx context.Context) (int, error) {
	now := t.now().Unix()
	for total := 0; ; {
		var due [][]byte
		err := t.file.Update(ctx, func(tx *bbolt.Tx) (bool, error) {
			b := bucketsOf(tx)
			cursor := b.expiry.Cursor()
			for k, _ := cursor.First(); k != nil && len(due) < sweepStep; k, _ = cursor.Next() {
				if int64(binary.BigEndian.Uint64(k)) > now {
					break
				}
				due = append(due, bytes.Clone(k[expiryPrefixBytes:]))
			}
			for _, key := range due {
				if err := b.apply(edit{key: key, old: b.get(key)}); err != nil {
					return true, err
				}
			}
			return len(due) > 0, nil
		})
		if err != nil {
			return total, err
		}
		total += len(due)
		if len(due) < sweepStep {
			return total, nil
		}
	}
}

// buckets keeps the items, their expiry index and the count of stored bytes in step.
type buckets struct{ items, expiry *bbolt.Bucket }

func bucketsOf(tx *bbolt.Tx) buckets {
	b := buckets{tx.Bucket(itemsBucket), tx.Bucket(expiryBucket)}
	// Most keys arrive in time order within their partition. An even split would leave pages half empty.
	b.items.FillPercent, b.expiry.FillPercent = 0.9, 0.9
	return b
}

func (b buckets) get(key []byte) record { return parseRecord(b.items.Get(key)) }

func (b buckets) apply(e edit) error {
	fresh := parseRecord(e.value)
	if e.old.expires != fresh.expires && e.old.expires != 0 {
		if err := b.expiry.Delete(expiryKey(e.old.expires, e.key)); err != nil {
			return err
		}
	}
	if e.old.expires != fresh.expires && fresh.expires != 0 {
		if err := b.expiry.Put(expiryKey(fresh.expires, e.key), nil); err != nil {
			return err
		}
	}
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
