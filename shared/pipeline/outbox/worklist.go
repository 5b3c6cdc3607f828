package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// maxWorklist bounds the pending rows that a worker reads at a time, and so the size of a roll-up.
const maxWorklist = 5000

// worklist is a worker's copy of an outbox's pending deliveries.
type worklist struct {
	// pending is in the order in which the deliveries fall due.
	pending []domain.Delivery
	// stored has the lane of each that has a row. The others are only in the worker's job.
	stored map[string]domain.Lane
	// unread is set if the table may have rows that are not in pending.
	unread bool
	// readTo is the last lane that the latest load was to read, if any.
	readTo domain.Lane
}

func newWorklist(fresh []domain.Delivery) worklist {
	return worklist{pending: slices.Clone(fresh), stored: map[string]domain.Lane{}}
}

func (b worklist) unstored() []domain.Delivery {
	if len(b.stored) == 0 {
		return b.pending
	}
	return those(b.pending, func(d domain.Delivery) bool { return b.stored[d.Alert] == "" })
}

func (b worklist) hasUnstored() bool { return len(b.pending) > len(b.stored) }

func byDue(a, b domain.Delivery) int {
	return cmp.Or(cmp.Compare(a.Lane(), b.Lane()), cmp.Compare(a.Alert, b.Alert))
}

func alertsOf(deliveries []domain.Delivery) []string {
	alerts := make([]string, len(deliveries))
	for i, d := range deliveries {
		alerts[i] = d.Alert
	}
	return alerts
}

// lanesToRead returns the last lane that is worth reading now, or none. The later lanes may have thousands of rows
// in an outage, which cannot go yet.
func (s *situation) lanesToRead() domain.Lane {
	health := s.state.Health
	switch {
	// Nothing goes to a blocked address, but its user must hear of any urgent alert that waits there.
	case s.to.Blocked != "" && health.State != domain.Blocked:
		return domain.StalledLane
	case s.to.Blocked != "" && health.Told.IsZero():
		return domain.UrgentLane
	case s.to.Blocked != "" || !s.hasCome(s.opensAt()):
		return ""
	case !s.to.Calm && !s.hasCome(health.Outage.RetryAt):
		return domain.NormalLane
	}
	return domain.StalledLane
}

// loadWorklist brings the worker's copy up to date, as far as anything in it could be sent now.
func (w *worker) loadWorklist(ctx context.Context) error {
	lastLane := w.situation().lanesToRead()
	if w.worklist.unread && lastLane != "" {
		if err := w.readPending(ctx, lastLane); err != nil {
			return err
		}
	}
	w.worklist.readTo = lastLane
	slices.SortFunc(w.worklist.pending, byDue)
	if slices.ContainsFunc(w.worklist.pending, isUrgentNews) {
		w.state.TakesUrgent = true
	}
	if err := w.dropFinished(ctx); err != nil {
		return err
	}
	return w.readLatestStates(ctx, w.worklist.pending)
}

// readPending replaces the stored deliveries in the worker's copy with those of the table.
func (w *worker) readPending(ctx context.Context, lastLane domain.Lane) error {
	rows, err := w.step.Store.Pending(ctx, w.wake.OutboxRef, lastLane, maxWorklist)
	if err != nil {
		return fmt.Errorf("reading the pending deliveries: %w", err)
	}
	read := worklist{stored: make(map[string]domain.Lane, len(rows))}
	read.unread = len(rows) == maxWorklist || lastLane != domain.StalledLane
	read.pending = rows[:0] // they are filtered in place
	// A re-send, or a crash while a row changes lanes, leaves an alert in two. Only one row stands.
	slices.SortStableFunc(rows, byPrecedence)
	var twins []store.Slot
	for _, row := range rows {
		if read.stored[row.Alert] != "" {
			twins = append(twins, store.SlotOf(row))
			continue
		}
		read.stored[row.Alert] = row.Lane()
		read.pending = append(read.pending, row)
	}
	for _, fresh := range w.worklist.unstored() {
		if read.stored[fresh.Alert] == "" {
			read.pending = append(read.pending, fresh)
		}
	}
	w.worklist = read
	return w.removeRows(ctx, twins)
}

// byPrecedence orders two rows of one alert, with the row to keep first. That is the user's latest request to send it
// again, or else the row with more tries. A delivery that changes lanes has more tries in its new row, and a worker
// that stalled during the change may still delete the old one.
func byPrecedence(a, b domain.Delivery) int {
	asked := func(d domain.Delivery) time.Time {
		if d.Again {
			return d.Queued
		}
		return time.Time{}
	}
	return cmp.Or(asked(b).Compare(asked(a)), cmp.Compare(b.Tries, a.Tries))
}

// settles reports whether an alert's finished delivery, which may be zero, makes its pending one needless. One that the
// user asked to have again is needless only if the alert was sent after they asked.
func settles(finished, pending domain.Delivery) bool {
	if pending.Again {
		return finished.State == domain.Sent && finished.LastAttempt().Time.After(pending.Queued)
	}
	return finished.State != ""
}

// dropFinished leaves out what was sent before. A job may come twice, and a worker may die between recording
// an outcome and removing the row.
func (w *worker) dropFinished(ctx context.Context) error {
	var doubtful []string
	for _, d := range w.worklist.pending {
		if !isDigest(d.Timing) {
			doubtful = append(doubtful, d.Alert)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	finished, err := w.step.Store.Finished(ctx, w.wake.OutboxRef, doubtful, w.state.LastBundled)
	if err != nil {
		return fmt.Errorf("reading the finished deliveries: %w", err)
	}
	isSettled := func(d domain.Delivery) bool { return !isDigest(d.Timing) && settles(finished[d.Alert], d) }
	return w.forget(ctx, those(w.worklist.pending, isSettled))
}

// storeWorklist gives a row to each pending delivery that has none, so that the worker's job can end.
func (w *worker) storeWorklist(ctx context.Context) error {
	unstored := w.worklist.unstored()
	if err := w.step.Store.AddPending(ctx, w.wake.OutboxRef, unstored); err != nil {
		return fmt.Errorf("storing %d pending deliveries: %w", len(unstored), err)
	}
	for _, d := range unstored {
		w.worklist.stored[d.Alert] = d.Lane()
	}
	return nil
}

// save records deliveries that were tried, and removes the rows that they have left.
func (w *worker) save(ctx context.Context, tried []domain.Delivery) error {
	if err := w.step.Store.SaveDeliveries(ctx, w.wake.OutboxRef, tried); err != nil {
		return fmt.Errorf("recording %d deliveries: %w", len(tried), err)
	}
	finished := make([]domain.Delivery, 0, len(tried))
	var left []store.Slot
	retried := map[string]domain.Delivery{}
	for _, d := range tried {
		if d.State != domain.Pending {
			finished = append(finished, d)
			continue
		}
		if old := w.worklist.stored[d.Alert]; old != "" && old != d.Lane() {
			left = append(left, store.Slot{Lane: old, Alert: d.Alert})
		}
		w.worklist.stored[d.Alert] = d.Lane()
		retried[d.Alert] = d
	}
	for i, old := range w.worklist.pending {
		if d, ok := retried[old.Alert]; ok {
			w.worklist.pending[i] = d
		}
	}
	if err := w.removeRows(ctx, left); err != nil {
		return err
	}
	return w.forget(ctx, finished)
}

// forget removes deliveries from the worklist and from the pending rows. What became of them must be stored.
func (w *worker) forget(ctx context.Context, done []domain.Delivery) error {
	var slots []store.Slot
	isDone := make(map[string]bool, len(done))
	for _, d := range done {
		if lane := w.worklist.stored[d.Alert]; lane != "" {
			slots = append(slots, store.Slot{Lane: lane, Alert: d.Alert})
		}
		delete(w.worklist.stored, d.Alert)
		isDone[d.Alert] = true
	}
	w.worklist.pending = slices.DeleteFunc(w.worklist.pending, func(d domain.Delivery) bool { return isDone[d.Alert] })
	return w.removeRows(ctx, slots)
}

func (w *worker) removeRows(ctx context.Context, slots []store.Slot) error {
	if err := w.step.Store.RemovePending(ctx, w.wake.OutboxRef, slots); err != nil {
		return fmt.Errorf("removing %d pending deliveries: %w", len(slots), err)
	}
	return nil
}
