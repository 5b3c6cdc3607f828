package outbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

const (
	// Waits up to shortWait ride on a delayed message. The schedule step sends the wakes of longer ones.
	shortWait = time.Minute
	// maxHops bounds a chain of self-wakes, so that no fault can keep one running at full speed. The
	// schedule step then starts the next chain.
	maxHops = 100
)

// errLeaseLost ends a worker that outstayed its lease, as when a machine sleeps. Its job comes again.
var errLeaseLost = errors.New("another worker has taken over the outbox")

// claim takes the lease, and reports whether it did. A worker that finds the lease taken stores its new
// deliveries and leaves a request for the holder, who cannot let go without seeing it.
func (w *worker) claim(ctx context.Context) (claimed bool, err error) {
	err = w.update(ctx, func(box *domain.Outbox) (bool, error) {
		claimed = box.Lease.Epoch != w.step.Epoch || !w.step.Now().Before(box.Lease.Until)
		if claimed {
			w.noteWake(box)
			w.take(box)
			return true, nil
		}
		if w.worklist.hasUnstored() {
			return false, nil
		}
		return w.leaveRequest(ctx, box)
	})
	if err != nil || claimed || !w.worklist.hasUnstored() {
		return claimed, err
	}
	// The rows go first, or the holder could answer the request and miss them.
	if err := w.storeWorklist(ctx); err != nil {
		return false, err
	}
	w.wake.Rescan = true
	return w.claim(ctx)
}

// noteWake enters the worker's own wake in the outbox.
func (w *worker) noteWake(box *domain.Outbox) {
	box.Request = box.Request.Merge(w.wake.Request)
	box.Request.Rescan = box.Request.Rescan || len(w.wake.Fresh) == 0
	if box.Timer.Equal(w.wake.Timer) { // clocks differ, so it may have come a little early
		box.Timer = time.Time{}
	}
}

func (w *worker) leaveRequest(ctx context.Context, box *domain.Outbox) (changed bool, err error) {
	before := *box
	w.noteWake(box)
	// The holder may have died, so someone must look again when the lease ends.
	if due := box.Lease.Until; !w.hasTimerBy(*box, due) {
		box.Timer = due
		err = w.step.Store.FileWake(ctx, due, domain.Wake{OutboxRef: w.wake.OutboxRef, Timer: due})
	}
	return box.Request != before.Request || !box.Timer.Equal(before.Timer), err
}

// take leases the outbox, and takes on what was requested of it.
func (w *worker) take(box *domain.Outbox) {
	now := w.step.Now()
	if box.Request.Resume {
		resume(&box.Progress, now)
	}
	if box.Request.Resend {
		box.Progress.ResendAfter = beforeAnyAlert
	}
	w.state = box.Progress
	w.worklist.unread = box.MayHavePending()
	box.Request = domain.Request{}
	box.Lease = domain.Lease{Holder: w.holder, Until: w.stop.Add(leaseTime - runTime), Epoch: w.step.Epoch}
}

// release stores the worker's progress, and sees to it that the outbox is woken at due, unless that is zero.
// If a request has come meanwhile and there is time, it keeps the lease instead, and reports true.
func (w *worker) release(ctx context.Context, due time.Time) (kept bool, err error) {
	if err := w.storeWorklist(ctx); err != nil {
		return false, err
	}
	state := w.state
	hasPending := len(w.worklist.pending) > 0 || w.worklist.unread
	var atOnce bool
	err = w.update(ctx, func(box *domain.Outbox) (bool, error) {
		if box.Lease.Holder != w.holder {
			return false, errLeaseLost
		}
		box.Progress = state
		requested := box.Request != domain.Request{}
		kept = requested && w.hasTime()
		if kept {
			w.take(box)
			return true, nil
		}
		box.Lease = domain.Lease{}
		box.Request.Rescan = box.Request.Rescan || hasPending
		atOnce = requested || !due.IsZero() && !due.After(w.step.Now())
		if atOnce || due.IsZero() || w.hasTimerBy(*box, due) {
			return true, nil
		}
		// The wake is filed before the outbox is written, so the outbox never counts on one that was not.
		box.Timer = due
		return true, w.wakeAt(ctx, due)
	})
	switch {
	case err != nil:
		return false, err
	case kept:
		w.userRead = time.Time{} // the request may be for a change of settings
		_, err = w.refreshUser(ctx)
		return true, err
	case atOnce: // only now, or the wake could find the lease still taken
		return false, w.wakeAt(ctx, w.step.Now())
	}
	return false, nil
}

// checkpoint stores the worker's progress, and keeps the lease.
func (w *worker) checkpoint(ctx context.Context) error {
	return w.update(ctx, func(box *domain.Outbox) (bool, error) {
		if box.Lease.Holder != w.holder {
			return false, errLeaseLost
		}
		box.Progress = w.state
		return true, nil
	})
}

// abandon gives up the lease after an error, so that the job's next try need not wait. If that fails too,
// the lease runs out.
func (w *worker) abandon(ctx context.Context) {
	ctx, cancel := outlive(ctx, abandonGrace)
	defer cancel()
	w.box = store.Versioned[domain.Outbox]{}
	_ = w.update(ctx, func(box *domain.Outbox) (bool, error) {
		if box.Lease.Holder != w.holder {
			return false, nil
		}
		box.Progress = w.state
		box.Lease = domain.Lease{}
		box.Request.Rescan = true
		return true, nil
	})
}

func (w *worker) update(ctx context.Context, change func(*domain.Outbox) (bool, error)) error {
	if err := w.step.Store.UpdateKnownOutbox(ctx, w.wake.OutboxRef, &w.box, change); err != nil {
		return fmt.Errorf("updating the outbox: %w", err)
	}
	return nil
}

// hasTimerBy reports whether a wake is filed that will come no later than due.
func (w *worker) hasTimerBy(box domain.Outbox, due time.Time) bool {
	return box.Timer.After(w.step.Now()) && !box.Timer.After(due)
}

// wakeAt files a job that wakes the outbox at due.
func (w *worker) wakeAt(ctx context.Context, due time.Time) error {
	wake := domain.Wake{OutboxRef: w.wake.OutboxRef, Timer: due}
	wait := max(0, due.Sub(w.step.Now()))
	switch {
	case wait > shortWait:
		return w.step.Store.FileWake(ctx, due, wake)
	case w.wake.Hops >= maxHops:
		return w.step.Store.FileJobs(ctx, domain.Job{ID: store.JobID(due), Wake: &wake})
	}
	wake.Hops = w.wake.Hops + 1
	return w.step.Jobs.SubmitAfter(ctx, wait, domain.Job{Wake: &wake})
}
