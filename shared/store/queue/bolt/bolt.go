// Package bolt is the embedded queues: one bbolt file that enforces SQS's limits and counts its requests.
//
// The file holds the messages that are not yet done. Which of them are running is known only in
// memory, so after a restart all are visible again, and a crash counts against none.
package bolt

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/boltfile"
	"feedme/shared/store/queue"
)

// Options are for tests and simulations.
type Options struct {
	// NoSync gives up durability for speed.
	NoSync bool
}

// Queues implements queue.Queues, and hands messages to workers. It is safe for concurrent use.
type Queues struct {
	file *boltfile.File
	now  func() time.Time

	mu    sync.Mutex // guards what the lines hold; the map itself never changes
	lines map[queue.Name]*line
}

var _ queue.Queues = (*Queues)(nil)

func liveBucket(name queue.Name) []byte { return []byte(name) }
func deadBucket(name queue.Name) []byte { return []byte(name + ".dead") }

// Open opens or creates the queues at path. One process may hold them at a time.
func Open(path string, now func() time.Time, opts Options) (*Queues, error) {
	q := &Queues{now: now, lines: map[queue.Name]*line{}}
	var buckets [][]byte
	for _, name := range queue.Names {
		q.lines[name] = newLine()
		buckets = append(buckets, liveBucket(name), deadBucket(name))
	}
	var err error
	if q.file, err = boltfile.Open(path, opts.NoSync, buckets...); err != nil {
		return nil, err
	}
	if err := q.file.View(q.load); err != nil {
		return nil, errors.Join(err, q.file.Close())
	}
	return q, nil
}

func (q *Queues) load(tx *bbolt.Tx) error {
	latest := q.now().Add(queue.MaxDelay).UnixNano() // in case the clock was set back
	for name, l := range q.lines {
		cursor := tx.Bucket(liveBucket(name)).Cursor()
		for k, v := cursor.First(); k != nil; k, v = cursor.Next() {
			e := parseRecord(v).entry(binary.BigEndian.Uint64(k))
			e.due = min(e.due, latest)
			l.add(e)
		}
	}
	return nil
}

// Close records what is done and releases the file. Stop the workers first.
func (q *Queues) Close() error { return q.file.Close() }

// Send implements queue.Sender.
func (q *Queues) Send(ctx context.Context, to queue.Name, messages ...queue.Message) error {
	if err := queue.Check(to, messages...); err != nil || len(messages) == 0 {
		return err
	}
	now := q.now()
	records := make([]record, len(messages))
	for i, m := range messages {
		records[i] = record{sent: now.UnixNano(), delay: int64(m.DelaySeconds()), body: m.Body}
		if to == queue.Train {
			records[i].group = m.Group
		}
	}
	return q.file.Update(ctx, func(tx *bbolt.Tx) (bool, error) { return true, q.enqueue(tx, to, records) })
}

// enqueue stores the records, and shows them to workers once they are durable.
func (q *Queues) enqueue(tx *bbolt.Tx, to queue.Name, records []record) error {
	bucket := tx.Bucket(liveBucket(to))
	bucket.FillPercent = 1 // keys only grow
	entries := make([]entry, len(records))
	for i, r := range records {
		id, err := bucket.NextSequence()
		if err != nil {
			return err
		}
		if err := bucket.Put(keyOf(id), r.encode()); err != nil {
			return err
		}
		entries[i] = r.entry(id)
	}
	requests := sendRequests(records)
	tx.OnCommit(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		l := q.lines[to]
		l.usage.Requests += requests
		for _, e := range entries {
			l.add(e)
		}
	})
	return nil
}

// Usage is what one SQS queue would have billed since Open, without the polling of an idle queue.
type Usage struct {
	// Requests counts sends in batches, and receives and deletes one message at a time, which is the
	// most that Lambda makes of them.
	Requests int64
	// Received is how many times a message was handed to a worker.
	Received int64
}

// Usage reads each queue's meters.
func (q *Queues) Usage() map[queue.Name]Usage {
	q.mu.Lock()
	defer q.mu.Unlock()
	usage := map[queue.Name]Usage{}
	for name, l := range q.lines {
		usage[name] = l.usage
	}
	return usage
}

// requestsFor is the price of one call: SQS bills each started 64 KiB as a request.
func requestsFor(size int) int64 { return int64(size+64<<10-1) / (64 << 10) }

func sendRequests(records []record) (n int64) {
	for batch := range slices.Chunk(records, 10) {
		size := 0
		for _, r := range batch {
			size += len(r.body)
		}
		n += requestsFor(size)
	}
	return n
}
