// Package boltfile is a bbolt file with group commit: the changes that arrive while one commit waits for the
// disk all go into the next. Start at File.Update.
package boltfile

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"
)

// ErrInUse means that another process has the file open.
var ErrInUse = errors.New("another process is using it; stop that one, or choose another data folder")

// maxGroup bounds the memory and the delay of one commit.
const maxGroup = 512

// Change runs inside a transaction that it shares with others. It makes all its checks before its
// first write: an error with wrote false is its own, and an error with wrote true fails the group.
type Change func(tx *bbolt.Tx) (wrote bool, err error)

type job struct {
	change Change
	done   chan error // has room for the one result
}

// File is an open database. It is safe for concurrent use.
type File struct {
	db *bbolt.DB

	mu         sync.Mutex
	waiting    []job
	committing bool
	closed     bool
	committer  sync.WaitGroup
}

// Open opens the file, or creates it private to the user, and makes the buckets that it lacks.
func Open(path string, noSync bool, buckets ...[]byte) (*File, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout:         time.Second, // for a process that is on its way out
		FreelistType:    bbolt.FreelistMapType,
		NoSync:          noSync,
		NoGrowSync:      noSync,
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
	f := &File{db: db}
	err = f.Update(context.Background(), func(tx *bbolt.Tx) (wrote bool, err error) {
		for _, name := range buckets {
			if tx.Bucket(name) != nil {
				continue
			}
			wrote = true
			if _, err := tx.CreateBucket(name); err != nil {
				return true, err
			}
		}
		return wrote, nil
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return f, nil
}

// initialMapping is address space, not memory. A file that outgrows its mapping is mapped anew, which stops all
// readers and has every page faulted in again. On Windows the file itself would take this size.
func initialMapping() int {
	if runtime.GOOS == "windows" || bits.UintSize < 64 {
		return 0
	}
	return 1 << 30
}

// View reads a snapshot. It does not wait for a commit.
func (f *File) View(read func(*bbolt.Tx) error) error { return f.db.View(read) }

// Update makes a change durable. Changes that arrive during a commit share the next one, so a lone
// writer waits for no timer and many writers pay for one sync. Once begun, it is not cancelled.
func (f *File) Update(ctx context.Context, change Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return <-f.Submit(change)
}

// Submit is Update without the wait. Changes run in the order submitted. The result may be left unread.
func (f *File) Submit(change Change) <-chan error {
	done := make(chan error, 1)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		done <- bberrors.ErrDatabaseNotOpen
		return done
	}
	f.waiting = append(f.waiting, job{change: change, done: done})
	if !f.committing {
		f.committing = true
		f.committer.Go(f.drain)
	}
	return done
}

// Close commits what has been submitted and releases the file.
func (f *File) Close() error {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	f.committer.Wait()
	return f.db.Close()
}

func (f *File) drain() {
	for group := f.nextGroup(); len(group) > 0; group = f.nextGroup() {
		// Even a refusal waits for the commit, since it may rest on an earlier change in the group.
		results := make([]error, len(group))
		err := f.commit(group, results)
		for i, j := range group {
			if err != nil {
				results[i] = fmt.Errorf("write %s: %w", f.db.Path(), err)
			}
			j.done <- results[i]
		}
	}
}

func (f *File) nextGroup() []job {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := min(len(f.waiting), maxGroup)
	group := f.waiting[:n]
	f.waiting = f.waiting[n:]
	if len(f.waiting) == 0 {
		f.waiting = nil
	}
	f.committing = n > 0
	return group
}

func (f *File) commit(group []job, results []error) error {
	tx, err := f.db.Begin(true)
	if err != nil {
		return err
	}
	dirty := false
	for i, j := range group {
		wrote, err := j.change(tx)
		if wrote && err != nil {
			return errors.Join(err, tx.Rollback())
		}
		dirty = dirty || wrote
		results[i] = err
	}
	if !dirty {
		return tx.Rollback()
	}
	return tx.Commit()
}
