package outbox

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

const (
	// A worker starts sends for runTime. The last may take 15 s, and must then be recorded within the lease.
	runTime   = 20 * time.Second
	leaseTime = time.Minute
	// userMaxAge is how long a worker goes on with the settings that it has read. So it is how soon a new
	// address, a new secret or a deletion takes effect.
	userMaxAge = 500 * time.Millisecond
)

// errRemoved ends the work on a destination that no longer exists.
var errRemoved = errors.New("the destination was removed")

// Deliver works on some outboxes of one team, all at once. After an error it must be called again.
func (s *Step) Deliver(ctx context.Context, wakes ...domain.Wake) error {
	ids := make([]string, len(wakes))
	for i, wake := range wakes {
		ids[i] = wake.User
	}
	users, err := s.Store.UsersByID(ctx, wakes[0].Team, ids)
	if err != nil {
		return fmt.Errorf("reading the users of team %s: %w", wakes[0].Team, err)
	}

	holder := domain.RandomID(10)
	now := s.Now()
	failures := make([]error, len(wakes))
	var running sync.WaitGroup
	for i, wake := range wakes {
		w := &worker{step: s, wake: wake, holder: holder, stop: now.Add(runTime), user: users[wake.User], userRead: now}
		running.Go(func() {
			if err := jobs.Recovering(func() error { return w.run(ctx) }); err != nil {
				failures[i] = fmt.Errorf("delivering to %s of user %s: %w", wake.Destination, wake.User, err)
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}

// worker is one turn at one outbox.
type worker struct {
	step *Step
	wake domain.Wake
	// holder is the worker's name in the lease, and stop is when it starts no more sends.
	holder string
	stop   time.Time

	user     domain.User
	to       domain.Destination
	userRead time.Time

	// box is the outbox as this worker last wrote it, and state is the progress that it has made since.
	box      store.Versioned[domain.Outbox]
	state    domain.Progress
	worklist worklist
	// latest has, by alarm, the alert whose state the destination last heard of. It knows the pending alarms.
	latest map[string]string
}

func (w *worker) run(ctx context.Context) error {
	var exists bool
	w.to, exists = w.user.Destination(w.wake.Destination)
	if !exists {
		return w.purge(ctx)
	}
	w.worklist = newWorklist(w.wake.Fresh)
	w.latest = map[string]string{}
	claimed, err := w.claim(ctx)
	for claimed && err == nil {
		claimed, err = w.work(ctx)
	}
	if errors.Is(err, errRemoved) {
		return w.purge(ctx)
	}
	if err != nil {
		w.abandon(ctx)
	}
	return err
}

// work reads the pending rows, does what the plan says until it says to wait, and releases the lease.
// It reports whether it has kept the lease instead, because there is more to read.
func (w *worker) work(ctx context.Context) (kept bool, err error) {
	if err := w.loadWorklist(ctx); err != nil {
		return false, err
	}
	if err := w.refreshBar(ctx); err != nil {
		return false, err
	}
	w.watchForHeld()
	for acted := false; ; acted = true {
		if _, err := w.refreshUser(ctx); err != nil {
			return false, err
		}
		if w.worklist.unread && w.situation().lanesToRead() > w.worklist.readTo {
			return true, nil
		}
		w.followSettings()
		s := w.situation()
		next := plan(s)
		// Sending may have made room for rows that did not fit in the worklist.
		more := next.isWork() || acted && s.unread && s.lanesToRead() != ""
		switch {
		case more && !w.hasTime():
			return w.release(ctx, w.step.Now())
		case next.isWork():
			if err := w.carryOut(ctx, next); err != nil {
				return false, err
			}
		case more:
			return true, nil
		default:
			return w.release(ctx, next.wait)
		}
	}
}

func (w *worker) carryOut(ctx context.Context, next action) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch {
	case next.requeue:
		return w.requeueGivenUp(ctx)
	case len(next.supersede) > 0:
		return w.supersede(ctx, next.supersede)
	case len(next.toDigest) > 0:
		return w.addToDigests(ctx, next.toDigest)
	case next.report != "":
		return w.reportTrouble(ctx, next.report)
	case next.digest != "":
		return w.sendDigest(ctx, next.digest)
	case next.sequel:
		return w.sendSequel(ctx)
	case next.checkIn:
		return w.sendCheckIn(ctx)
	case len(next.rollUp) > 0:
		return w.sendRollUp(ctx, next.rollUp)
	default:
		return w.sendSingles(ctx, next.singles)
	}
}

func (w *worker) situation() *situation {
	return &situation{
		now:      w.step.Now(),
		settings: w.user.Settings,
		to:       w.to,
		state:    w.state,
		pending:  w.worklist.pending,
		unread:   w.worklist.unread,
		latest:   w.latest,
	}
}

func (w *worker) hasTime() bool { return w.step.Now().Before(w.stop) }

// refreshUser reads the user again if the last read is old, and reports whether the destination has changed.
func (w *worker) refreshUser(ctx context.Context) (changed bool, err error) {
	now := w.step.Now()
	if now.Sub(w.userRead) < userMaxAge {
		return false, nil
	}
	user, err := w.step.Store.User(ctx, w.wake.Team, w.wake.User)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return false, fmt.Errorf("reading the user: %w", err)
	}
	to, exists := user.Destination(w.wake.Destination)
	if !exists {
		w.user = user
		return false, errRemoved
	}
	changed = !reflect.DeepEqual(to, w.to)
	w.user = user
	w.to = to
	w.userRead = now
	return changed, nil
}

// followSettings notes whether the address is blocked.
func (w *worker) followSettings() {
	consent := unblocked
	if w.to.Blocked != "" {
		consent = blocked
	}
	w.state.Health = afterEvent(w.state.Health, consent, w.step.Now())
}

// purge erases the outbox of a destination that was removed. While the user remembers the destination, its finished
// deliveries stay for the history. What there is no time for is filed for later.
func (w *worker) purge(ctx context.Context) error {
	erase := w.step.Store.PurgeOutbox
	if slices.ContainsFunc(w.user.Removed, func(d domain.RemovedDestination) bool { return d.ID == w.wake.Destination }) {
		erase = w.step.Store.CloseOutbox
	}
	done, err := erase(ctx, w.wake.OutboxRef)
	if err != nil || done {
		return err
	}
	rest := domain.Wake{OutboxRef: w.wake.OutboxRef}
	return w.step.Store.FileJobs(ctx, domain.Job{ID: store.JobID(w.step.Now()), Wake: &rest})
}

// outlive returns a context that ends some time after ctx. Work that is under way when the process is told
// to stop gets that long to finish.
func outlive(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() {
		stopWatching()
		cancel()
	}
}
