package bolt_test

import (
	"encoding/binary"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

func TestSweepFindsTheItemsOfWritesThatBeginAlike(t *testing.T) {
	now := time.Unix(2e9, 0)
	tb := open(t, tempPath(t), func() time.Time { return now }, fast)
	soon := now.Add(time.Hour)
	counted := put("counted", 0, soon)
	counted.Action = table.Add
	counted.Counters = map[string]int64{"n": 1}
	deletion := put("deleted", 0, time.Time{})
	deletion.Action = table.Delete
	for _, writes := range [][]table.Write{
		{put("first", 1, soon), put("a", 1, soon), put("deleted", 1, soon), put("later", 1, soon.Add(time.Second))},
		{put("first", 1, soon), put("b", 1, soon), counted, deletion},
		{put("first", 1, soon)},
	} {
		must(t, tb.Transact(t.Context(), writes...))
	}
	for _, want := range []int{4, 1} {
		now = soon
		soon = soon.Add(time.Second)
		if swept, err := tb.Sweep(t.Context()); swept != want || err != nil {
			t.Errorf("swept %d (%v), want %d", swept, err, want)
		}
	}
	if left := tb.Usage().StoredBytes; left != 0 {
		t.Errorf("%d bytes are left", left)
	}
}

func TestSweepReadsTheIndexOfFormat1(t *testing.T) {
	now, path := time.Unix(2e9, 0), tempPath(t)
	clock := func() time.Time { return now }
	expiry := now.Add(time.Hour)
	tb, err := bolt.Open(path, clock, fast)
	must(t, err)
	must(t, tb.Transact(t.Context(), put("a", 1, expiry), put("b", 1, expiry)))
	must(t, tb.Close())

	// Format 1 has an empty entry for each item.
	file, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, file.Update(func(tx *bbolt.Tx) error {
		must(t, tx.DeleteBucket([]byte("expiry")))
		index, err := tx.CreateBucket([]byte("expiry"))
		must(t, err)
		return tx.Bucket([]byte("items")).ForEach(func(key, _ []byte) error {
			return index.Put(append(binary.BigEndian.AppendUint64(nil, uint64(expiry.Unix())), key...), nil)
		})
	}))
	must(t, file.Close())

	now = expiry
	if swept, err := open(t, path, clock, fast).Sweep(t.Context()); swept != 2 || err != nil {
		t.Errorf("swept %d (%v), want 2", swept, err)
	}
}
