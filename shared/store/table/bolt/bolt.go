// Package bolt is the embedded table: one bbolt file that enforces DynamoDB's limits and counts
// what DynamoDB would bill.
//
// A write is durable once it is in the journal, where concurrent writers share one append and one sync (commit.go).
// Readers then find it in a layer in memory (layer.go), until a checkpoint moves it to the file (checkpoint.go). The
// file alone would take two syncs for each commit, and a scattered page for nearly each key. Reads use a snapshot, and
// never wait for the disk's syncs. record.go has the encoding of keys and items.
package bolt

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt/journal"
)

// ErrInUse means that another process has the table open.
var ErrInUse = errors.New("another process is using it; stop that one, or choose another data folder")

// Options are for tests and simulations.
type Options struct {
	// NoSync gives up durability for speed.
	NoSync bool
}

// Table implements table.Table.
type Table struct {
	path    string
	db      *bbolt.DB
	now     func() time.Time
	waiting waitingRoom

	// The three locks are taken in the order in which they stand here.

	// checkpointMu is held during a checkpoint. settlingTo is the mark of the settling layer's last write.
	checkpointMu    sync.Mutex
	settlingTo      journal.Mark
	checkpointTimer *time.Timer

	// journalMu is held during a commit.
	journalMu sync.Mutex
	journal   *journal.Journal
	group     group

	// layersMu is never held while the disk syncs.
	layersMu sync.RWMutex
	layers   layers

	// halfReads counts read units in halves, as that is the price of an eventually consistent read.
	halfReads atomic.Int64
	writes    atomic.Int64
}

var _ table.Table = (*Table)(nil)

// Open opens the table at path, or creates it private to the user. One process may hold it at a time.
func Open(path string, now func() time.Time, opts Options) (*Table, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout:         time.Second, // for a process that is on its way out
		FreelistType:    bbolt.FreelistMapType,
		NoSync:          opts.NoSync,
		NoGrowSync:      opts.NoSync,
		NoStatistics:    true,
		InitialMmapSize: initialMapping(),
	})
	if errors.Is(err, bberrors.ErrTimeout) {
		err = ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.AllocSize = 1 << 20 // bbolt's own step is 16 MiB

	t := &Table{path: path, db: db, now: now}
	if err := t.openJournal(opts.NoSync); err != nil {
		return nil, errors.Join(fmt.Errorf("open the journal of %s: %w", path, err), db.Close())
	}
	// A failure loses nothing. If it lasts, Sweep reports it, and so do writes once the journal is full.
	t.checkpointTimer = time.AfterFunc(checkpointDelay, func() { _ = t.checkpoint() })
	return t, nil
}

// initialMapping is address space, not memory. A file that outgrows its mapping is mapped anew, which stops all
// readers and has every page faulted in again. On Windows the file itself would take this size.
func initialMapping() int {
	if runtime.GOOS == "windows" || bits.UintSize < 64 {
		return 0
	}
	return 1 << 30
}

// Close finishes the writes under way and releases the file. That then has all of them, unless the disk is full, in
// which case the journal stays for the next Open.
func (t *Table) Close() error {
	if !t.waiting.close() {
		return nil
	}
	t.checkpointTimer.Stop()
	settled := t.checkpoint() == nil
	err := t.journal.Close()
	if settled && err == nil {
		err = journal.Remove(t.path)
	}
	return errors.Join(err, t.db.Close())
}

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
	_ = t.checkpoint() // if it fails, the count only lacks the latest writes
	// This fails only on a closed table, which stores nothing that could be counted.
	_ = t.db.View(func(tx *bbolt.Tx) error {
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
