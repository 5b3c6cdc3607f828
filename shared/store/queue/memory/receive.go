package memory

import (
	"context"
	"time"

	"feedme/shared/store/queue"
)

// backoff is the wait after each failure but the last.
var backoff = [queue.MaxReceives - 1]time.Duration{time.Second, 6 * time.Second, 36 * time.Second, 216 * time.Second}

// maxDeadLetters bounds the memory of a queue whose every message fails. The oldest letters are forgotten,
// which loses no work: the table still has it.
const maxDeadLetters = 10_000

// Received is a running message. Pass it once to either Done or Fail.
type Received struct {
	Queue queue.Name
	Body  []byte

	message *message
}

// Take returns a message that may run now, if there is one. It does not wait.
func (q *Queues) Take(name queue.Name) (Received, bool) {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[name]
	m, ok := l.take(now)
	if !ok {
		return Received{}, false
	}
	l.usage.Received++
	l.usage.Requests += requestsFor(len(m.Body))
	return Received{Queue: name, Body: m.Body, message: m}, true
}

// Receive waits for a message that may run, and fails only when ctx ends. One goroutine receives for each
// queue, and may start all that it gets: the queue keeps to the limits.
func (q *Queues) Receive(ctx context.Context, name queue.Name) (Received, error) {
	l := q.lines[name]
	for ctx.Err() == nil {
		if r, ok := q.Take(name); ok {
			return r, nil
		}
		var timer <-chan time.Time
		if due, ok := q.nextDue(l); ok {
			timer = time.After(due.Sub(q.now()))
		}
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-timer:
		}
	}
	return Received{}, ctx.Err()
}

func (q *Queues) nextDue(l *line) (time.Time, bool) {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	return l.nextDue(now)
}

// NextDue is the earliest time, now or later, at which a message of some queue falls due.
// It reports false if there is none to wait for.
func (q *Queues) NextDue() (soonest time.Time, found bool) {
	for _, l := range q.lines {
		due, ok := q.nextDue(l)
		if ok && (!found || due.Before(soonest)) {
			soonest = due
			found = true
		}
	}
	return soonest, found
}

// Done removes a message.
func (q *Queues) Done(r Received) {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[r.Queue]
	l.usage.Requests++
	l.finish(r.message)
}

// Fail brings a message back after a wait, or makes it a dead letter if this was its last attempt.
func (q *Queues) Fail(r Received) {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[r.Queue]
	m := r.message
	m.failures++
	if m.failures < queue.MaxReceives {
		m.due = now.Add(backoff[m.failures-1])
		l.retry(m, now)
		return
	}
	l.finish(m)
	l.dead = append(l.dead, m)
	if len(l.dead) > maxDeadLetters {
		l.dead = l.dead[1:]
	}
}
