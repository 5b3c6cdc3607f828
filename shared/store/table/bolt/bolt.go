// Package bolt is the embedded table: one bbolt file that enforces DynamoDB's limits and counts
// what DynamoDB would bill.
//
// record.go has the encoding of keys and items. Reads use a snapshot and never wait. Writes go through
// package boltfile, which lets concurrent writers share one commit.
package bolt

import (
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt/boltfile"
)

var (
	// itemsBucket maps keys to records. Its sequence number holds the stored bytes.
	itemsBucket = []byte("items")
	// expiryBucket lists the items that expire, in order of time. See expiry.go.
	expiryBucket = []byte("expiry")
)

// Options are for tests and simulations.
type Options struct {
	// NoSync gives up durability for speed.
	NoSync bool
}

// Table implements table.Table.
type Table struct {
	file *boltfile.File
	now  func() time.Time

	// halfReads counts read units in halves, as that is the price of an eventually consistent read.
	halfReads atomic.Int64
	writes    atomic.Int64
}

var _ table.Table = (*Table)(nil)

// Open opens or creates the table at path. One process may hold it at a time.
func Open(path string, now func() time.Time, opts Options) (*Table, error) {
	file, err := boltfile.Open(path, opts.NoSync, itemsBucket, expiryBucket)
	if err != nil {
		return nil, err
	}
	return &Table{file: file, now: now}, nil
}

// Close finishes the writes under way and releases the file.
func (t *Table) Close() error { return t.file.Close() }

// Usage is what an on-demand DynamoDB table would bill.
type Usage struct {
	// ReadUnits and WriteUnits count from Open.
	ReadUnits, WriteUnits float64
	// StoredBytes includes DynamoDB's overhead for each item, and expired items until they are swept.
	StoredBytes int64
}

// Usage reads the meters.
func (t *Table) Usage() Usage {
	u := Usage{ReadUnits: float64(t.halfReads.Load()) / 2, WriteUnits: float64(t.writes.Load())}
	// This fails only on a closed table, which stores nothing that could be counted.
	_ = t.file.View(func(tx *bbolt.Tx) error {
		u.StoredBytes = int64(tx.Bucket(itemsBucket).Sequence())
		return nil
	})
	return u
}

const (
	readUnitBytes     = 4 << 10
	writeUnitBytes    = 1 << 10
	itemOverheadBytes = 100
)

// units rounds up. Touching nothing still costs one.
func units(size, unitBytes int) int64 { return int64(max(1, (size+unitBytes-1)/unitBytes)) }

func (t *Table) billReads(n int64, c table.Consistency) {
	if c == table.Strong {
		n *= 2
	}
	t.halfReads.Add(n)
}
