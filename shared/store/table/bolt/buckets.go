package bolt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

var (
	// itemsBucket maps keys to records. Its sequence number holds the stored bytes.
	itemsBucket = []byte("items")
	// expiryBucket lists the items that expire, in order of time. See expiry.go.
	expiryBucket = []byte("expiry")
	// journalBucket has, under markKey, how much of the journal the other two have.
	journalBucket = []byte("journal")
	markKey       = []byte("mark")
)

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

// applyAll makes a layer's writes. It goes in the order of the stored keys, since bbolt splits no page before the
// commit, and would move a long page's later keys for each one that it inserts.
func (b buckets) applyAll(l layer) error {
	partitions := slices.SortedFunc(maps.Keys(l), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	expiring := expiryEntries{}
	var key []byte
	for _, partition := range partitions {
		for _, r := range l[partition] {
			key = appendKey(key[:0], table.Key{Partition: partition, Sort: r.sort})
			old := b.get(key)
			if err := b.replace(key, old, r.value); err != nil {
				return err
			}
			if second := parseRecord(r.value).expires; second != 0 && second != old.expires {
				expiring.add(second, key)
			}
		}
	}
	return b.noteExpiries(expiring)
}

// replace puts a value, which may be deleted, in the place of an item's old record.
func (b buckets) replace(key []byte, old record, value []byte) error {
	if err := b.items.SetSequence(b.items.Sequence() + storedBytes(parseRecord(value)) - storedBytes(old)); err != nil {
		return err
	}
	switch {
	case len(value) > 0:
		return b.items.Put(key, value)
	case old.size > 0:
		return b.items.Delete(key)
	}
	return nil
}

func storedBytes(r record) uint64 {
	if r.size == 0 {
		return 0
	}
	return uint64(r.size + itemOverheadBytes)
}
