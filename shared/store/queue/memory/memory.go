// Package memory is the queues of a single process. They last as long as the process does: at its next
// start, the work that the table holds is sent again.
//
// The queues also decide what runs when. Teams take turns, as do the lanes within a team, and each may have
// only so many messages running, so a flood always leaves workers free for others. Start at share.go for
// the turns, and at limitsOf for the numbers.
package memory

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"feedme/shared/store/queue"
)

// Queues implements queue.Queues, and hands messages to workers. It is safe for concurrent use.
type Queues struct {
	now func() time.Time

	mu     sync.Mutex // guards lastID and what the lines hold; the map itself never changes
	lines  map[queue.Name]*line
	lastID uint64
}

var _ queue.Queues = (*Queues)(nil)

// New returns empty queues.
func New(now func() time.Time) *Queues {
	q := &Queues{now: now, lines: map[queue.Name]*line{}}
	for _, name := range queue.Names {
		q.lines[name] = newLine(name)
	}
	return q
}

// Send implements queue.Sender.
func (q *Queues) Send(_ context.Context, to queue.Name, messages ...queue.Message) error {
	if err := queue.Check(to, messages...); err != nil {
		return err
	}
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[to]
	for _, m := range messages {
		q.lastID++
		delay := time.Duration(m.DelaySeconds()) * time.Second
		l.add(&message{Message: m, id: q.lastID, sent: now, due: now.Add(delay)}, now)
	}
	l.usage.Requests += sendRequests(messages)
	return nil
}

// Depths implements queue.Queues.
func (q *Queues) Depths(context.Context) ([]queue.Depth, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var depths []queue.Depth
	for _, name := range queue.Names {
		l := q.lines[name]
		depths = append(depths, queue.Depth{Queue: name, Waiting: l.waiting, Running: l.running, Dead: len(l.dead)})
	}
	return depths, nil
}

// DeadLetters implements queue.Queues. The oldest come first.
func (q *Queues) DeadLetters(_ context.Context, of queue.Name, limit int) ([]queue.DeadLetter, error) {
	if err := queue.Check(of); err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	dead := q.lines[of].dead
	var letters []queue.DeadLetter
	for _, m := range dead[:min(limit, len(dead))] {
		id := strconv.FormatUint(m.id, 10)
		letters = append(letters, queue.DeadLetter{ID: id, Body: string(m.Body), Sent: m.sent.UTC()})
	}
	return letters, nil
}

// Resend implements queue.Queues. The letters go to the back of the queue, with all their attempts ahead.
func (q *Queues) Resend(_ context.Context, to queue.Name) (int, error) {
	if err := queue.Check(to); err != nil {
		return 0, err
	}
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[to]
	letters := l.dead
	l.dead = nil
	for _, m := range letters {
		m.failures = 0
		m.due = now
		l.add(m, now)
	}
	return len(letters), nil
}

// Usage is what one SQS queue would have billed, without the polling of an idle queue.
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
func requestsFor(size int) int64 {
	const unit = 64 << 10
	return int64(size+unit-1) / unit
}

func sendRequests(messages []queue.Message) (requests int64) {
	for batch := range slices.Chunk(messages, 10) {
		size := 0
		for _, m := range batch {
			size += len(m.Body)
		}
		requests += requestsFor(size)
	}
	return requests
}
