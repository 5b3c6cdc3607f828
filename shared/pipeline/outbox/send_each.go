package outbox

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

const (
	inFlight = 8
	// sendsPerWrite is how many sends are recorded together, and so how many a crash can repeat.
	sendsPerWrite = 128
)

// sendEach sends one request per alert, several at a time, as an app's webhook expects.
func (r *run) sendEach(ctx context.Context, due []domain.Delivery) error {
	var recent, old []domain.Delivery
	for _, d := range due {
		if d.Tries == 0 || failedFor(d) < time.Minute {
			recent = append(recent, d)
		} else {
			old = append(old, d)
		}
	}
	if _, err := r.sendAll(ctx, recent); err != nil {
		return err
	}
	// In an outage a few probe for the rest. They take turns, so that some which the receiver will never
	// accept cannot keep the others waiting.
	slices.SortStableFunc(old, func(a, b domain.Delivery) int { return a.Tries - b.Tries })
	probes, rest := old[:min(inFlight, len(old))], old[min(inFlight, len(old)):]
	sent, err := r.sendAll(ctx, probes)
	if err != nil || sent == 0 {
		r.postpone(r.Trouble.RetryAt, rest...)
		return err
	}
	slices.SortFunc(rest, byAlert)
	_, err = r.sendAll(ctx, rest)
	return err
}

// sendAll tries each delivery once, and returns how many were sent.
func (r *run) sendAll(ctx context.Context, due []domain.Delivery) (sent int, err error) {
	for group := range slices.Chunk(due, sendsPerWrite) {
		if !r.maySend() {
			r.postpone(r.Now(), group...)
			continue
		}
		items, err := r.items(ctx, group)
		if err != nil {
			return sent, err
		}
		results := r.sendTogether(ctx, group, items)

		var changed []domain.Delivery
		var failures []notify.Result
		worked := 0
		for i, result := range results {
			if result != nil && result.OK {
				worked++
			} else if result != nil {
				failures = append(failures, *result)
			}
			if result != nil || group[i].State != domain.Pending {
				changed = append(changed, group[i])
			}
		}
		// An answer that was received must be recorded even if the process is stopping.
		if err := r.Store.SaveDeliveries(context.WithoutCancel(ctx), r.wake.OutboxRef, changed); err != nil {
			return sent, err
		}
		if sent += worked; worked > 0 {
			r.succeeded(worked)
		}
		if len(failures) > 0 {
			if err := r.failed(ctx, failures...); err != nil {
				return sent, err
			}
		}
		r.postpone(r.Now(), group...)
	}
	return sent, ctx.Err()
}

// sendTogether makes the requests and notes each on its delivery. A result is nil where none was made.
func (r *run) sendTogether(ctx context.Context, group []domain.Delivery, items map[string]notify.Item) []*notify.Result {
	results := make([]*notify.Result, len(group))
	var toldToStop atomic.Bool
	var requests errgroup.Group
	requests.SetLimit(inFlight)
	for i := range group {
		d := &group[i]
		if d.State != domain.Pending {
			continue
		}
		requests.Go(func() error {
			if toldToStop.Load() || !r.hasTime() || ctx.Err() != nil {
				return nil
			}
			at, overtaken := r.Now(), d.Tries > 0 && r.Worked.After(lastTry(*d))
			result := r.Sender.Send(context.WithoutCancel(ctx), r.destination, r.single(*d, items[d.Alert]))
			attempted(d, at, result)
			if result.Dead || result.RetryAfter > 0 {
				toldToStop.Store(true)
			} else if !result.OK && overtaken {
				// The receiver takes others, so it is this one that it refuses. In the end we give up on it.
				if d.Overtaken = earliest(d.Overtaken, at); at.Sub(d.Overtaken) >= pauseAfter {
					d.State = domain.Failed
				}
			}
			results[i] = &result
			return nil
		})
	}
	_ = requests.Wait() // no request returns an error
	return results
}
