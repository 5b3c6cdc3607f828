package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The items that one checkpoint gives the same expiry share an entry of the expiry index, so that it need not insert
// two keys for each. The entry's key is the second, followed by the first item's key. Its value has the other items'
// keys, each behind its length.
//
// An entry stays when its item is renewed or deleted, so a sweep looks at each item before it deletes it.

const expiryPrefixBytes = 8

// expiryEntry is one entry of the index.
type expiryEntry struct{ key, value []byte }

// expiryEntries has new entries by their second.
type expiryEntries map[int64][]expiryEntry

// expiryEntryBytes keeps an entry to about a page, and so well within a sweep's step.
const expiryEntryBytes = 3500

// add lists an item that expires.
func (all expiryEntries) add(second int64, key []byte) {
	entries := all[second]
	if last := len(entries) - 1; last >= 0 && len(entries[last].value) < expiryEntryBytes {
		entries[last].value = appendSized(entries[last].value, key)
		return
	}
	prefix := binary.BigEndian.AppendUint64(nil, uint64(second))
	all[second] = append(entries, expiryEntry{key: append(prefix, key...)})
}

// itemKeys returns the keys that an entry lists.
func (e expiryEntry) itemKeys() [][]byte {
	keys := [][]byte{e.key[expiryPrefixBytes:]}
	for rest := e.value; len(rest) > 0; {
		var key []byte
		key, rest = cutSized(rest)
		keys = append(keys, key)
	}
	return keys
}

// noteExpiries adds entries to the index. One may have the key of an earlier one, and then extends it.
func (b buckets) noteExpiries(all expiryEntries) error {
	for _, entry := range slices.Concat(slices.Collect(maps.Values(all))...) {
		if earlier := b.expiry.Get(entry.key); len(earlier) > 0 {
			entry.value = slices.Concat(earlier, entry.value)
		}
		if err := b.expiry.Put(entry.key, entry.value); err != nil {
			return err
		}
	}
	return nil
}

// sweepStep is about how many items one commit looks at, so that a checkpoint never waits long.
const sweepStep = 1000

// Sweep deletes the items that have expired, and returns how many. New items reuse their space.
func (t *Table) Sweep(ctx context.Context) (total int, err error) {
	now := t.now().Unix()
	unsettled := t.checkpoint() // on a full disk, the sweep may yet make room for the next
	for more := true; more; {
		if err := ctx.Err(); err != nil {
			return total, err
		}
		var swept int
		swept, more, err = t.sweepOnce(now)
		if err != nil {
			return total, fmt.Errorf("sweep %s: %w", t.path, err)
		}
		total += swept
	}
	return total, unsettled
}

// sweepOnce needs no journal. An item that has been written again lies over the file, whatever becomes of its old record.
func (t *Table) sweepOnce(now int64) (swept int, found bool, err error) {
	tx, err := t.db.Begin(true)
	if err != nil {
		return 0, false, err
	}
	swept, found, err = bucketsOf(tx).sweep(now)
	if err != nil || !found {
		return 0, false, errors.Join(err, tx.Rollback())
	}
	return swept, true, tx.Commit()
}

// sweep works off the first entries that are due by a second, and reports whether there were any.
func (b buckets) sweep(now int64) (swept int, found bool, err error) {
	for seen := 0; seen < sweepStep; {
		key, value := b.expiry.Cursor().First()
		if key == nil || int64(binary.BigEndian.Uint64(key)) > now {
			break
		}
		found = true
		entry := expiryEntry{key: bytes.Clone(key), value: bytes.Clone(value)}
		for _, itemKey := range entry.itemKeys() {
			seen++
			item := b.get(itemKey)
			if item.size == 0 || item.live(now) {
				continue
			}
			swept++
			if err := b.replace(itemKey, item, deleted); err != nil {
				return swept, found, err
			}
		}
		if err := b.expiry.Delete(entry.key); err != nil {
			return swept, found, err
		}
	}
	return swept, found, nil
}
