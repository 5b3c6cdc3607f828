package bolt

import (
	"context"
	"fmt"

	"feedme/shared/store/table"
)

// prepare encodes what it can before the commit, which runs on one core.
func prepare(writes []table.Write) (values [][]byte) {
	values = make([][]byte, len(writes))
	for i := range writes {
		switch w := &writes[i]; w.Action {
		case table.Put:
			values[i] = encodeRecord(w.Item, w.Size())
		case table.Delete:
			values[i] = deleted
		}
	}
	return values
}

func writeUnits(old record, value []byte) int64 {
	return units(max(old.size, parseRecord(value).size), writeUnitBytes)
}

// Write implements table.Table.
func (t *Table) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	if err := table.CheckWrites(writes); err != nil || len(writes) == 0 {
		return nil, err
	}
	values := prepare(writes)
	applied := make([]bool, len(writes))
	now := t.now().Unix()
	err := t.update(ctx, func(g *group) error {
		for i, w := range writes {
			old := g.get(w.Key)
			t.writes.Add(writeUnits(old, values[i]))
			applied[i] = old.meets(w.If, now)
			deletesNothing := w.Action == table.Delete && old.size == 0
			if applied[i] && !deletesNothing {
				g.set(w.Key, values[i])
			}
		}
		return nil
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
	values := prepare(writes)
	now := t.now().Unix()
	return t.update(ctx, func(g *group) (refusal error) {
		for i, w := range writes {
			old := g.get(w.Key)
			if !old.meets(w.If, now) {
				refusal = table.ErrCondition
			}
			if w.Action == table.Add {
				it := add(old, w.Item, now)
				size := it.Size()
				if size > table.MaxItemBytes {
					return fmt.Errorf("%w: an Add makes an item of %d bytes, over %d", table.ErrLimit, size, table.MaxItemBytes)
				}
				values[i] = encodeRecord(it, size)
			}
			t.writes.Add(2 * writeUnits(old, values[i])) // a cancelled transaction is billed too
		}
		if refusal != nil {
			return refusal
		}
		for i, w := range writes {
			if w.Action != table.Check {
				g.set(w.Key, values[i])
			}
		}
		return nil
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
