package bolt

import (
	"context"
	"encoding/binary"
	"strconv"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/queue"
)

// Depths implements queue.Queues.
func (q *Queues) Depths(context.Context) ([]queue.Depth, error) {
	depths := make([]queue.Depth, len(queue.Names))
	q.mu.Lock()
	for i, name := range queue.Names {
		depths[i] = queue.Depth{Queue: name, Waiting: q.lines[name].waiting, Running: q.lines[name].running}
	}
	q.mu.Unlock()
	err := q.file.View(func(tx *bbolt.Tx) error {
		for i, name := range queue.Names {
			depths[i].Dead = tx.Bucket(deadBucket(name)).Stats().KeyN
		}
		return nil
	})
	return depths, err
}

// DeadLetters implements queue.Queues. The oldest come first.
func (q *Queues) DeadLetters(_ context.Context, of queue.Name, limit int) ([]queue.DeadLetter, error) {
	if err := queue.Check(of); err != nil {
		return nil, err
	}
	var letters []queue.DeadLetter
	err := q.file.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(deadBucket(of)).Cursor()
		for k, v := cursor.First(); k != nil && len(letters) < limit; k, v = cursor.Next() {
			r := parseRecord(v)
			id := strconv.FormatUint(binary.BigEndian.Uint64(k), 10)
			letters = append(letters, queue.DeadLetter{ID: id, Body: string(r.body), Sent: time.Unix(0, r.sent).UTC()})
		}
		return nil
	})
	return letters, err
}

// Resend implements queue.Queues. The letters go to the back of the queue, with all their attempts ahead of them.
func (q *Queues) Resend(ctx context.Context, to queue.Name) (int, error) {
	if err := queue.Check(to); err != nil {
		return 0, err
	}
	var records []record
	err := q.file.Update(ctx, func(tx *bbolt.Tx) (bool, error) {
		cursor := tx.Bucket(deadBucket(to)).Cursor()
		for k, v := cursor.First(); k != nil; k, v = cursor.Next() {
			r := parseRecord(v)
			r.delay, r.failures = 0, 0
			records = append(records, r)
		}
		if len(records) == 0 {
			return false, nil
		}
		if err := q.enqueue(tx, to, records); err != nil {
			return true, err
		}
		if err := tx.DeleteBucket(deadBucket(to)); err != nil {
			return true, err
		}
		_, err := tx.CreateBucket(deadBucket(to))
		return true, err
	})
	if err != nil {
		return 0, err
	}
	return len(records), nil
}
