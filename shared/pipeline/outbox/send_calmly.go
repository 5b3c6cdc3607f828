package outbox

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

const (
	// perMinute is how many messages a person gets in a minute before the rest are rolled up.
	perMinute = 10
	// stale is the wait after which alerts are no longer news one by one, and go together.
	stale = 5 * time.Minute
)

// sendCalmly sends to a place that people read: at its pace, in one roll-up when there is a crowd, and
// no more than its daily cap.
func (r *run) sendCalmly(ctx context.Context, due []domain.Delivery) (err error) {
	for err == nil {
		if due, err = r.applyCap(ctx, due); err != nil || len(due) == 0 {
			return err
		}
		r.Recent = slices.DeleteFunc(r.Recent, func(sent time.Time) bool { return r.Now().Sub(sent) >= time.Minute })
		crowd := len(r.Recent)+len(due) > perMinute || len(due) > 1 && slices.ContainsFunc(due, r.deferred)
		if crowd {
			r.NotBefore = latest(r.NotBefore, r.LastRollUp.Add(time.Minute))
		}
		if !r.maySend() {
			r.postpone(r.Now(), due...)
			return nil
		}
		next := due
		if crowd {
			due = nil
		} else {
			first := max(0, slices.IndexFunc(due, func(d domain.Delivery) bool { return d.Timing == domain.Urgent }))
			next = []domain.Delivery{due[first]}
			due = slices.Delete(due, first, first+1)
		}
		var sent bool
		if sent, err = r.sendAsOne(ctx, notify.TypeRolledUp, count(len(next), "new alert"), next); sent {
			r.Today, r.Recent = r.Today+1, append(r.Recent, r.Now())
			if crowd {
				r.LastRollUp = r.Now()
			}
		}
	}
	return err
}

// deferred reports whether a delivery has waited out quiet hours, a pause or an outage.
func (r *run) deferred(d domain.Delivery) bool {
	_, quiet := r.user.Settings.QuietUntil(d.Queued)
	return quiet && d.Timing != domain.Urgent || r.Now().Sub(d.Queued) > stale
}

// applyCap moves deliveries to the daily digest once the day's messages are used up, and returns the rest.
func (r *run) applyCap(ctx context.Context, due []domain.Delivery) ([]domain.Delivery, error) {
	if today := r.user.Settings.Local(r.Now()).Format(time.DateOnly); today != r.Day {
		r.Day, r.Today = today, 0
	}
	if r.destination.DailyCap == 0 || r.Today < r.destination.DailyCap {
		return due, nil
	}
	var urgent, moved []domain.Delivery
	for _, d := range due {
		if d.Timing == domain.Urgent {
			urgent = append(urgent, d)
		} else {
			d.Timing = domain.Daily
			moved = append(moved, d)
		}
	}
	r.postpone(r.Now(), moved...)
	return urgent, r.Store.SaveDeliveries(ctx, r.wake.OutboxRef, moved)
}
