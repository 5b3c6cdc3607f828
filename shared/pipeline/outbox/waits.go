package outbox

import (
	"context"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// Why a pending delivery is not sent yet. Each reason has one domain.Wait, and so does each digest,
// under its domain.Timing.
const (
	waitTurn   = "turn"   // it is new, or the destination's pace holds it
	waitRetry  = "retry"  // it failed within the last minute
	waitOutage = "outage" // it has failed for longer
	waitQuiet  = "quiet"
)

const (
	scanPage = 500
	// maxDue bounds the deliveries that one pass holds in memory, and so the size of a roll-up.
	maxDue = 5000
)

func addWait(waits map[string]domain.Wait, reason, from string, due time.Time) {
	if wait, ok := waits[reason]; ok {
		from, due = domain.Earlier(from, wait.From), earliest(due, wait.Due)
	}
	waits[reason] = domain.Wait{From: from, Due: due}
}

// earliest returns the earlier time, where zero means never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// nextDue is when the outbox next has something to do, or zero.
func (r *run) nextDue() time.Time {
	due := r.heldDue()
	for _, wait := range r.Waits {
		due = earliest(due, wait.Due)
	}
	if r.Trouble.Paused || due.IsZero() {
		return time.Time{}
	}
	return latest(due, r.NotBefore)
}

// waitOf says why a pending delivery waits, and until when. A time that has passed means that it is due.
func (r *run) waitOf(d domain.Delivery) (reason string, due time.Time) {
	now := r.Now()
	switch {
	case isDigest(d.Timing):
		return string(d.Timing), r.afterQuietHours(r.user.Settings.NextDigest(d.Queued, d.Timing))
	case d.Timing != domain.Urgent && r.afterQuietHours(now).After(now):
		return waitQuiet, r.afterQuietHours(now)
	case r.destination.Calm || d.Tries == 0: // a calm destination backs off as a whole
		return waitTurn, now
	}
	if due = retryTime(lastTry(d), failedFor(d)); lastTry(d).Before(r.Recovered) {
		due = now
	}
	if failedFor(d) < time.Minute {
		return waitRetry, due
	}
	return waitOutage, latest(due, r.Trouble.RetryAt)
}

// afterQuietHours returns the first time from due on at which the destination may disturb its reader.
func (r *run) afterQuietHours(due time.Time) time.Time {
	if until, quiet := r.user.Settings.QuietUntil(latest(due, r.Now())); quiet && r.destination.Calm {
		return until
	}
	return due
}

// postpone notes that deliveries are still pending, and are not to be tried before notBefore.
func (r *run) postpone(notBefore time.Time, pending ...domain.Delivery) {
	for _, d := range pending {
		if d.State == domain.Pending {
			reason, due := r.waitOf(d)
			addWait(r.Waits, reason, d.Alert, latest(due, notBefore))
		}
	}
}

// work sends what is due, as far as time and the destination allow.
func (r *run) work(ctx context.Context) error {
	if err := r.queueHeld(ctx); err != nil {
		return err
	}
	if r.blocked() {
		return nil
	}
	due, err := r.collect(ctx)
	if err != nil {
		return err
	}
	var single, daily, weekly []domain.Delivery
	for _, d := range due {
		switch d.Timing {
		case domain.Daily:
			daily = append(daily, d)
		case domain.Weekly:
			weekly = append(weekly, d)
		default:
			single = append(single, d)
		}
	}
	// Digests go first, or a steady stream of alerts would never leave them a turn.
	if err := r.sendDigest(ctx, daily); err != nil {
		return err
	}
	if err := r.sendDigest(ctx, weekly); err != nil {
		return err
	}
	if r.destination.Calm {
		return r.sendCalmly(ctx, single)
	}
	return r.sendEach(ctx, single)
}

func (r *run) blocked() bool { return r.Trouble.Paused || r.Now().Before(r.NotBefore) }

// maySend reports whether this run may start another message.
func (r *run) maySend() bool { return !r.blocked() && r.hasTime() }

// collect reads the outbox from the first wait that has ended, and returns the deliveries that are due.
// The waits of all the others that it meets are noted afresh.
func (r *run) collect(ctx context.Context) (due []domain.Delivery, err error) {
	span := store.Span{Limit: scanPage}
	for reason, wait := range r.Waits {
		if !wait.Due.After(r.Now()) {
			span.From = domain.Earlier(span.From, wait.From)
			delete(r.Waits, reason)
		}
	}
	for span.From != "" {
		page, err := r.Store.Deliveries(ctx, r.wake.OutboxRef, span)
		if err != nil {
			return nil, err
		}
		for _, d := range page {
			if d.State != domain.Pending {
				continue
			}
			if reason, at := r.waitOf(d); at.After(r.Now()) {
				addWait(r.Waits, reason, d.Alert, at)
			} else {
				due = append(due, d)
			}
		}
		if len(page) < scanPage {
			break
		}
		if span.After = page[len(page)-1].Alert; len(due) >= maxDue {
			addWait(r.Waits, waitTurn, span.After, r.Now())
			break
		}
	}
	return due, nil
}
