package bolt

import (
	"encoding/binary"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table/bolt/journal"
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

// createBuckets makes those that the file lacks.
func createBuckets(tx *bbolt.Tx, first journal.Mark) error {
	for _, name := range [][]byte{itemsBucket, expiryBucket, journalBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return putMark(tx, first)
}

func putMark(tx *bbolt.Tx, mark journal.Mark) error {
	encoded, err := binary.Append(nil, binary.BigEndian, mark)
	if err != nil {
		return err
	}
	return tx.Bucket(journalBucket).Put(markKey, encoded)
}

func readMark(db *bbolt.DB) (mark journal.Mark, found bool, err error) {
	err = db.View(func(tx *bbolt.Tx) (err error) {
		if bucket := tx.Bucket(journalBucket); bucket != nil {
			found = true
			_, err = binary.Decode(bucket.Get(markKey), binary.BigEndian, &mark)
		}
		return err
	})
	return mark, found, err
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

// apply makes some writes to distinct items.
func (b buckets) apply(writes []write) error {
	expiring := expiryEntries{}
	var key []byte
	for _, w := range writes {
		key = appendKey(key[:0], w.key)
		old := b.get(key)
		if err := b.replace(key, old, w.value); err != nil {
			return err
		}
		if second := parseRecord(w.value).expires; second != 0 && second != old.expires {
			expiring.add(second, key)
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
