package outbox

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"feedme/shared/notify"
	"feedme/shared/pipeline/jobs"
)

// preparedAtOnce is how many messages are prepared in one loop. That takes half the time of preparing each between two
// requests, when the processor's caches are cold. More would only take memory.
const preparedAtOnce = 32

// round is some messages to one destination, which several goroutines send.
type round struct {
	// tries has a place for each message.
	tries   []try
	stopped atomic.Bool

	// turn is a lock on the fields below. It is a channel since its holder may wait for the table, and a test under
	// synctest hangs if other goroutines meanwhile wait for a sync.Mutex.
	turn     chan struct{}
	worker   *worker
	messages []notify.Message
	// next is the position of the first message that nobody has taken. ready has it and some that follow, prepared.
	next  int
	ready []sendFunc
}

// sendTogether sends messages, several at a time. It starts no more once the service asks for that, the destination
// has changed, the worker's time is up, or FeedMe itself has failed.
func (w *worker) sendTogether(ctx context.Context, messages []notify.Message) ([]try, error) {
	sending, cancel := outlive(ctx, sendGrace)
	defer cancel()
	r := &round{worker: w, messages: messages, tries: make([]try, len(messages)), turn: make(chan struct{}, 1)}
	var senders errgroup.Group
	for range min(inFlight, len(messages)) {
		senders.Go(func() error {
			// The worker cannot recover from a panic in another goroutine.
			err := jobs.Recovering(func() error { return r.send(ctx, sending) })
			if err != nil {
				r.stopped.Store(true)
			}
			return err
		})
	}
	err := senders.Wait()
	return r.tries, err
}

// send takes one message after another while ctx lasts, and sends each under the longer context sending.
func (r *round) send(ctx, sending context.Context) error {
	for {
		position, send, err := r.take(ctx)
		if send == nil {
			return err
		}
		sent := send(sending)
		r.tries[position] = sent
		if sent.err != nil {
			return sent.err
		}
		if sent.result.Dead || sent.result.RetryAfter > 0 {
			r.stopped.Store(true)
		}
	}
}

// take returns the next message, or nil if no more is to be sent.
func (r *round) take(ctx context.Context) (position int, send sendFunc, err error) {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	if r.next == len(r.messages) || r.stopped.Load() {
		return 0, nil, nil
	}
	if len(r.ready) == 0 {
		r.prepareSome()
	}

	// These come last, so that they are checked just before the send.
	changed, err := r.worker.refreshUser(ctx)
	if err != nil || changed || ctx.Err() != nil || !r.worker.hasTime() {
		r.stopped.Store(true)
	}
	if r.stopped.Load() {
		return 0, nil, err
	}

	position, send = r.next, r.ready[0]
	r.next++
	r.ready = r.ready[1:]
	return position, send, nil
}

func (r *round) prepareSome() {
	w := r.worker
	end := min(r.next+preparedAtOnce, len(r.messages))
	r.ready = make([]sendFunc, 0, end-r.next)
	for _, message := range r.messages[r.next:end] {
		r.ready = append(r.ready, w.step.prepare(w.wake.OutboxRef, w.to, message))
	}
}
