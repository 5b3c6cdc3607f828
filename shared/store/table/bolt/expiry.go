package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"

	"go.etcd.io/bbolt"
)

// The items that one write gives the same expiry share an entry of the expiry index, so that a commit need not insert
// two keys for each. The entry's key is the second, followed by the first item's key. Its value has the other items'
// keys, each behind its length.
//
// An entry stays when its item is renewed or deleted, so a sweep looks at each item before it deletes it.

const expiryPrefixBytes = 8

// expiryEntry is one entry of the index.
type expiryEntry struct {
	second     int64
	key, value []byte
}

// expiryEntries returns the entries that list those of some edits that expire.
func expiryEntries(edits []edit) []expiryEntry {
	var entries []expiryEntry
	for _, e := range edits {
		if e.expires == 0 {
			continue
		}
		i := slices.IndexFunc(entries, func(entry expiryEntry) bool { return entry.second == e.expires })
		if i < 0 {
			prefix := binary.BigEndian.AppendUint64(nil, uint64(e.expires))
			entries = append(entries, expiryEntry{second: e.expires, key: append(prefix, e.key...)})
			continue
		}
		entries[i].value = binary.AppendVarint(entries[i].value, int64(len(e.key)))
		entries[i].value = append(entries[i].value, e.key...)
	}
	return entries
}

// itemKeys returns the keys that an entry lists.
func (e expiryEntry) itemKeys() [][]byte {
	keys := [][]byte{e.key[expiryPrefixBytes:]}
	for rest := e.value; len(rest) > 0; {
		length, after := varint(rest)
		keys = append(keys, after[:length])
		rest = after[length:]
	}
	return keys
}

// noteExpiries adds entries to the index. One may have the key of an earlier one, and then extends it.
func (b buckets) noteExpiries(entries []expiryEntry) error {
	for _, entry := range entries {
		if earlier := b.expiry.Get(entry.key); len(earlier) > 0 {
			entry.value = slices.Concat(earlier, entry.value)
		}
		if err := b.expiry.Put(entry.key, entry.value); err != nil {
			return err
		}
	}
	return nil
}

// sweepStep is about how many items one commit looks at, so that other writers never wait long.
const sweepStep = 1000

// Sweep deletes the items that have expired, and returns how many. New items reuse their space.
func (t *Table) Sweep(ctx context.Context) (total int, err error) {
	now := t.now().Unix()
	for more := true; more; {
		var deleted int
		err := t.file.Update(ctx, func(tx *bbolt.Tx) (wrote bool, err error) {
			deleted, more, err = bucketsOf(tx).sweep(now)
			return more || err != nil, err
		})
		if err != nil {
			return total, err
		}
		total += deleted
	}
	return total, nil
}

// sweep works off the first entries that are due by a second, and reports whether there were any.
func (b buckets) sweep(now int64) (deleted int, found bool, err error) {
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
			deleted++
			if err := b.apply(edit{key: itemKey, old: item}); err != nil {
				return deleted, found, err
			}
		}
		if err := b.expiry.Delete(entry.key); err != nil {
			return deleted, found, err
		}
	}
	return deleted, found, nil
}
