package outbox

import (
	"context"
	"errors"
	"maps"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

const (
	// A run starts sends for runTime. The last may take 15 s, and then it must be recorded.
	runTime   = 20 * time.Second
	leaseTime = time.Minute
	// Waits up to shortWait ride on a delayed message, and longer ones are filed for the schedule step.
	shortWait = time.Minute
	// maxHops bounds a chain of self-wakes, so that no fault can keep one running at full speed. The
	// schedule step then starts the next chain.
	maxHops = 100
)

// Deliver works on one destination's outbox, under its lease. A wake that finds the lease taken leaves
// its request for the holder, who cannot let go without seeing it.
func (s *Step) Deliver(ctx context.Context, wake domain.Wake) error {
	user, err := s.Store.User(ctx, wake.Team, wake.User)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return err
	}
	destination, ok := user.Destination(wake.Destination)
	if !ok {
		return s.purgeOutbox(ctx, wake)
	}
	r := &run{Step: s, wake: wake, user: user, destination: destination, holder: domain.RandomID(10), stop: s.Now().Add(runTime)}
	more, err := r.claim(ctx)
	for more && err == nil {
		if err = r.work(ctx); err == nil {
			more, err = r.release(ctx)
		}
	}
	if err != nil {
		r.abandon(ctx)
	}
	return err
}

func (s *Step) purgeOutbox(ctx context.Context, wake domain.Wake) error {
	done, err := s.Store.PurgeOutbox(ctx, wake.OutboxRef)
	if err != nil || done {
		return err
	}
	return s.Store.FileJobs(ctx, domain.Job{ID: store.JobID(s.Now()), Wake: &domain.Wake{OutboxRef: wake.OutboxRef}})
}

// run is one worker's turn at an outbox.
type run struct {
	*Step
	wake        domain.Wake
	user        domain.User
	destination domain.Destination
	holder      string
	stop        time.Time
	domain.Progress
}

// claim takes the lease, and reports whether it did.
func (r *run) claim(ctx context.Context) (claimed bool, err error) {
	err = r.Store.UpdateOutbox(ctx, r.wake.OutboxRef, func(box *domain.Outbox) (bool, error) {
		before := *box
		box.Request = box.Request.Merge(r.wake.Request)
		// Clocks differ, so a timer may come a little early. A rescan may follow a restore, which has no queues.
		if box.Timer.Equal(r.wake.Timer) || r.wake.Rescan {
			box.Timer = time.Time{}
		}
		lease := box.Lease
		if claimed = lease.Epoch != r.Epoch || !r.Now().Before(lease.Until); claimed {
			r.take(box)
			return true, nil
		}
		// The holder may have died, so someone must look again when the lease ends.
		err := r.setTimer(ctx, box, lease.Until)
		return box.Request != before.Request || !box.Timer.Equal(before.Timer), err
	})
	return claimed, err
}

// take leases the outbox and turns its request into waits that are due. They stay in the stored outbox
// until the release replaces them, so that a worker who dies loses none.
func (r *run) take(box *domain.Outbox) {
	now, request, progress := r.Now(), box.Request, &box.Progress
	if request.Resume && progress.Trouble != (domain.Trouble{}) {
		progress.Trouble, progress.NotBefore, progress.Recovered = domain.Trouble{}, time.Time{}, now
	}
	if progress.Waits == nil {
		progress.Waits = map[string]domain.Wait{}
	}
	if request.Resume || request.Rescan {
		for reason, wait := range progress.Waits {
			progress.Waits[reason] = domain.Wait{From: wait.From, Due: now}
		}
	}
	if request.From != "" {
		addWait(progress.Waits, waitTurn, request.From, now)
	}
	box.Request, box.Lease = domain.Request{}, domain.Lease{Holder: r.holder, Until: r.stop.Add(leaseTime - runTime), Epoch: r.Epoch}
	r.Progress = *progress
	r.Waits = maps.Clone(progress.Waits)
}

// release stores the run's progress and sees to the next wake. If more was queued meanwhile and there is
// time, it keeps the lease instead and reports true.
func (r *run) release(ctx context.Context) (more bool, err error) {
	progress, again := r.Progress, false
	err = r.Store.UpdateOutbox(ctx, r.wake.OutboxRef, func(box *domain.Outbox) (bool, error) {
		more, again, r.Progress = false, false, progress
		if box.Lease.Holder != r.holder {
			return false, nil // this run overstayed, and its successor has all the waits that it took
		}
		box.Progress, box.Lease = progress, domain.Lease{}
		box.Progress.Waits = maps.Clone(progress.Waits)
		// After a change of settings, a new run must read the user afresh.
		changed, queued := box.Request.Rescan || box.Request.Resume, box.Request.From != ""
		if more = queued && !changed && r.hasTime(); more {
			r.take(box)
			return true, nil
		}
		due := r.nextDue()
		if again = changed || queued || !due.IsZero() && !due.After(r.Now()); again {
			return true, nil
		}
		return true, r.setTimer(ctx, box, due)
	})
	if err == nil && again { // only now, or the wake could find the lease still taken
		err = r.wakeAt(ctx, r.Now())
	}
	return more, err
}

// abandon gives up the lease after an error, if it can, so that the message's next try need not wait.
func (r *run) abandon(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = r.Store.UpdateOutbox(ctx, r.wake.OutboxRef, func(box *domain.Outbox) (bool, error) {
		mine := box.Lease.Holder == r.holder
		box.Lease = domain.Lease{}
		return mine, nil
	}) // otherwise the lease runs out
}

func (r *run) hasTime() bool { return r.Now().Before(r.stop) }

// setTimer sees to it that a wake comes by due, unless that is zero. The wake is sent before the outbox
// is written, so the outbox never counts on one that was not.
func (r *run) setTimer(ctx context.Context, box *domain.Outbox, due time.Time) error {
	if due.IsZero() || box.Timer.After(r.Now()) && !box.Timer.After(due) {
		return nil
	}
	box.Timer = due
	return r.wakeAt(ctx, due)
}

func (r *run) wakeAt(ctx context.Context, due time.Time) error {
	wake := domain.Wake{OutboxRef: r.wake.OutboxRef, Timer: due}
	if wait := due.Sub(r.Now()); wait <= shortWait && r.wake.Hops < maxHops {
		wake.Hops = r.wake.Hops + 1
		return r.Jobs.SendAfter(ctx, max(wait, 0), domain.Job{Wake: &wake})
	}
	return r.Store.FileJobs(ctx, domain.Job{ID: store.JobID(due), Wake: &wake})
}
