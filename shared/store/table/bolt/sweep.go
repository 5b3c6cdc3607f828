package bolt

import (
	"bytes"
	"context"
	"encoding/binary"

	"go.etcd.io/bbolt"
)

// sweepStep is how many items one commit removes, so that other writers never wait long.
const sweepStep = 1000

// Sweep deletes the items that have expired, and returns how many. New items reuse their space.
func (t *Table) Sweep(ctx context.Context) (total int, err error) {
	now := t.now().Unix()
	for {
		var expired [][]byte
		err := t.file.Update(ctx, func(tx *bbolt.Tx) (wrote bool, err error) {
			b := bucketsOf(tx)
			expired = b.expiredKeys(now)
			for _, key := range expired {
				if err := b.apply(edit{key: key, old: b.get(key)}); err != nil {
					return true, err
				}
			}
			return len(expired) > 0, nil
		})
		if err != nil {
			return total, err
		}
		total += len(expired)
		if len(expired) < sweepStep {
			return total, nil
		}
	}
}

// expiredKeys returns up to sweepStep keys of items that have expired by a second.
func (b buckets) expiredKeys(now int64) (keys [][]byte) {
	cursor := b.expiry.Cursor()
	for k, _ := cursor.First(); k != nil && len(keys) < sweepStep; k, _ = cursor.Next() {
		if int64(binary.BigEndian.Uint64(k)) > now {
			break
		}
		keys = append(keys, bytes.Clone(k[expiryPrefixBytes:]))
	}
	return keys
}
