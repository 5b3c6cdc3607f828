package bolt

import (
	"context"
	"fmt"
	"sync"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"

	"feedme/shared/store/table"
)

// maxGroup bounds the memory and the delay of one commit.
const maxGroup = 512

// change looks at items and writes some, in a commit that it shares with others. It makes all its checks before its
// first write, since its error undoes nothing.
type change func(*group) error

type job struct {
	change change
	done   chan error // has room for the one result
}

// waitingRoom has the changes that wait for the next commit.
type waitingRoom struct {
	mu        sync.Mutex
	jobs      []job
	draining  bool
	closed    bool
	committer sync.WaitGroup
}

// update makes a change durable. Changes that arrive during a commit share the next one, so a lone
// writer waits for no timer and many writers pay for one sync. Once begun, it is not cancelled.
func (t *Table) update(ctx context.Context, c change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return <-t.submit(c)
}

// submit is update without the wait. Changes run in the order submitted.
func (t *Table) submit(c change) <-chan error {
	done := make(chan error, 1)
	room := &t.waiting
	room.mu.Lock()
	defer room.mu.Unlock()
	if room.closed {
		done <- bberrors.ErrDatabaseNotOpen
		return done
	}
	room.jobs = append(room.jobs, job{change: c, done: done})
	if !room.draining {
		room.draining = true
		room.committer.Go(t.drain)
	}
	return done
}

func (t *Table) drain() {
	for jobs := t.waiting.next(); len(jobs) > 0; jobs = t.waiting.next() {
		// Even a refusal waits for the commit, since it may rest on an earlier change in the group.
		results := make([]error, len(jobs))
		err := t.makeRoom()
		if err == nil {
			err = t.commit(jobs, results)
		}
		for i, j := range jobs {
			if err != nil {
				results[i] = fmt.Errorf("write %s: %w", t.path, err)
			}
			j.done <- results[i]
		}
	}
}

func (room *waitingRoom) next() []job {
	room.mu.Lock()
	defer room.mu.Unlock()
	n := min(len(room.jobs), maxGroup)
	jobs := room.jobs[:n]
	room.jobs = room.jobs[n:]
	if len(room.jobs) == 0 {
		room.jobs = nil
	}
	room.draining = n > 0
	return jobs
}

// close refuses further changes, and waits for those that were submitted. It reports whether it was the first call.
func (room *waitingRoom) close() bool {
	room.mu.Lock()
	first := !room.closed
	room.closed = true
	room.mu.Unlock()
	room.committer.Wait()
	return first
}

// commit runs some changes and appends their writes to the journal. Only then can a read see them.
func (t *Table) commit(jobs []job, results []error) error {
	t.journalMu.Lock()
	defer t.journalMu.Unlock()
	g := &t.group
	defer g.reset()
	// The fresh layer changes only under journalMu, so the changes can read it without holding up readers.
	err := t.view(func(l layers) { g.layers = l }, func(items *bbolt.Cursor) {
		g.items = items
		for i, j := range jobs {
			results[i] = j.change(g)
		}
	})
	if err != nil || len(g.writes) == 0 {
		return err
	}

	sizeBefore := t.journal.Size()
	if err := t.journal.Append(g.payload); err != nil {
		return err
	}
	t.layersMu.Lock()
	for _, w := range g.writes {
		t.layers.fresh.set(w.key, w.value)
	}
	t.layersMu.Unlock()
	t.scheduleCheckpoint(sizeBefore, t.journal.Size())
	return nil
}

// group is a commit in the making. Each of its changes sees the writes of those before.
type group struct {
	layers layers
	items  *bbolt.Cursor
	key    []byte

	writes []write
	// latest has the last of the writes to each item, and payload has all of them as the journal stores them.
	latest  map[table.Key][]byte
	payload []byte
}

type write struct {
	key   table.Key
	value []byte
}

func (g *group) get(key table.Key) record {
	value, written := g.latest[key]
	if !written {
		value = g.layers.get(key)
	}
	if value != nil {
		return parseRecord(value)
	}
	g.key = appendKey(g.key[:0], key)
	return find(g.items, g.key)
}

func (g *group) set(key table.Key, value []byte) {
	if g.latest == nil {
		g.latest = map[table.Key][]byte{}
	}
	g.latest[key] = value
	g.writes = append(g.writes, write{key: key, value: value})
	g.payload = appendWrite(g.payload, key, value)
}

// reset empties the group for the next commit. It keeps its memory, unless an unusual commit has made that large.
func (g *group) reset() {
	const usualWrites, usualBytes = 800, 256 << 10
	if len(g.writes) > usualWrites || len(g.payload) > usualBytes {
		*g = group{}
		return
	}
	clear(g.latest)
	clear(g.writes)
	*g = group{key: g.key, writes: g.writes[:0], latest: g.latest, payload: g.payload[:0]}
}
