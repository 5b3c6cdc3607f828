package bolt

import (
	"bytes"
	"context"
	"math"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/queue"
)

// backoff is the wait after each failure but the last.
var backoff = [queue.MaxReceives - 1]time.Duration{time.Second, 6 * time.Second, 36 * time.Second, 216 * time.Second}

// Received is a running message. Pass it once to either Done or Fail.
type Received struct {
	Queue queue.Name
	Body  []byte
	// Attempt counts from 1 to queue.MaxReceives.
	Attempt int

	entry entry
}

// Take returns a message that is due, if there is one. It does not wait.
func (q *Queues) Take(name queue.Name) (Received, bool) {
	r, ok, _ := q.take(name) // the only error is a closed file, which has nothing to take
	return r, ok
}

func (q *Queues) take(name queue.Name) (Received, bool, error) {
	l, now := q.lines[name], q.now().UnixNano()
	q.mu.Lock()
	e, ok := l.take(now)
	q.mu.Unlock()
	if !ok {
		return Received{}, false, nil
	}
	r := Received{Queue: name, Attempt: int(e.failures) + 1, entry: e}
	err := q.file.View(func(tx *bbolt.Tx) error {
		r.Body = bytes.Clone(parseRecord(tx.Bucket(liveBucket(name)).Get(keyOf(e.id))).body)
		return nil
	})
	q.mu.Lock()
	defer q.mu.Unlock()
	l.usage.Received++
	l.usage.Requests += requestsFor(len(r.Body))
	return r, err == nil, err
}

// Receive waits for a message until ctx ends. Any number of workers may wait on one queue.
func (q *Queues) Receive(ctx context.Context, name queue.Name) (Received, error) {
	l := q.lines[name]
	defer func() {
		// This worker may have used up the signal, or held the only timer.
		if _, ok := q.nextDue(l); ok {
			l.signal()
		}
	}()
	for ctx.Err() == nil {
		if r, ok, err := q.take(name); ok || err != nil {
			return r, err
		}
		var timer <-chan time.Time
		if wait, ok := q.nextDue(l); ok {
			timer = time.After(wait)
		}
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-timer:
		}
	}
	return Received{}, ctx.Err()
}

func (q *Queues) nextDue(l *line) (wait time.Duration, ok bool) {
	now := q.now().UnixNano()
	q.mu.Lock()
	defer q.mu.Unlock()
	due, ok := l.nextDue(now)
	return time.Duration(due - now), ok
}

// NextDue is the earliest time, now or later, at which Take will find a message on some queue.
// It reports false if there is none to wait for.
func (q *Queues) NextDue() (time.Time, bool) {
	soonest, found := time.Duration(math.MaxInt64), false
	for _, l := range q.lines {
		if wait, ok := q.nextDue(l); ok {
			soonest, found = min(soonest, wait), true
		}
	}
	if !found {
		return time.Time{}, false
	}
	return q.now().Add(soonest), true
}

// Done removes a message. It does not wait for the disk: at worst, the message repeats after a restart.
func (q *Queues) Done(r Received) {
	q.file.Submit(func(tx *bbolt.Tx) (bool, error) {
		return true, tx.Bucket(liveBucket(r.Queue)).Delete(keyOf(r.entry.id))
	})
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[r.Queue]
	l.usage.Requests++
	l.finish(r.entry)
}

// Fail brings a message back after a wait, or makes it a dead letter if this was its last attempt.
// An error means that the failure could not be recorded; the message comes back all the same.
func (q *Queues) Fail(r Received) error {
	e := r.entry
	e.failures++
	dead := e.failures >= queue.MaxReceives
	err := <-q.file.Submit(func(tx *bbolt.Tx) (bool, error) {
		live, key := tx.Bucket(liveBucket(r.Queue)), keyOf(e.id)
		stored := parseRecord(live.Get(key))
		stored.failures = e.failures
		if !dead {
			return true, live.Put(key, stored.encode())
		}
		if err := tx.Bucket(deadBucket(r.Queue)).Put(key, stored.encode()); err != nil {
			return true, err
		}
		return true, live.Delete(key)
	})
	e.failures = min(e.failures, queue.MaxReceives-1)
	e.due = q.now().Add(backoff[e.failures-1]).UnixNano()

	q.mu.Lock()
	defer q.mu.Unlock()
	if l := q.lines[r.Queue]; dead && err == nil {
		l.finish(e)
	} else {
		l.retry(e)
	}
	return err
}
