package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/pipeline/notice"
)

// LogFailingForAnHour is logged at each failed try once a destination has failed for an hour.
// The AWS deployment's alarm matches it.
const LogFailingForAnHour = "a destination has failed for an hour"

// LogPaused is logged when a destination is paused. The AWS deployment's alarm matches it.
const LogPaused = "a destination is paused"

const (
	// A destination pauses once it has failed for pauseAfter, and at least pauseFailures times: a laptop
	// that slept through those days has not tried.
	pauseAfter    = 72 * time.Hour
	pauseFailures = 50
	// maxRefusals in a row mean that the destination is dead: Mattermost refuses messages to a deleted
	// hook just as it refuses a bad one.
	maxRefusals  = 3
	keptAttempts = 8
	// Retries fall on a beat, so that one wake serves all that failed at about the same time.
	retryBeat = 5 * time.Second
)

// retryTime is the try after a failure that has lasted so long: on the next beat for the first minute,
// then after a quarter of its length, up to a quarter of an hour.
func retryTime(failed time.Time, lasted time.Duration) time.Time {
	if lasted >= time.Minute {
		failed = failed.Add(min(lasted/4, 15*time.Minute))
	}
	return failed.Truncate(retryBeat).Add(retryBeat)
}

func lastTry(d domain.Delivery) time.Time { return d.Attempts[len(d.Attempts)-1].Time }

// failedFor is the time from a delivery's first try to its last.
func failedFor(d domain.Delivery) time.Duration {
	return lastTry(d).Sub(d.Attempts[max(0, len(d.Attempts)-d.Tries)].Time)
}

// attempted records a try on a delivery.
func attempted(d *domain.Delivery, at time.Time, result notify.Result) {
	attempt := domain.Attempt{Time: at, Status: result.Status}
	if result.OK {
		d.State = domain.Sent
	} else {
		attempt.Answer = result.Answer
	}
	d.Tries++
	if d.Attempts = append(d.Attempts, attempt); len(d.Attempts) > keptAttempts {
		drop := 1 // the first try dates the failure, so it stays unless it is from before a re-send
		if d.Tries < len(d.Attempts) {
			drop = 0
		}
		d.Attempts = slices.Delete(d.Attempts, drop, drop+1)
	}
}

// succeeded notes that the destination works. Whatever waited for that is now due.
func (r *run) succeeded(n int) {
	r.Count("deliveries", "sent", n)
	r.Worked = r.Now()
	if r.Trouble.Failures > 0 && r.Worked.Sub(r.Trouble.Since) >= time.Minute {
		r.Recovered = r.Worked
		if wait, ok := r.Waits[waitOutage]; ok {
			addWait(r.Waits, waitOutage, wait.From, r.Recovered)
		}
	}
	r.Trouble = domain.Trouble{}
}

// failed notes tries that failed together, backs off, and pauses a destination that is dead.
func (r *run) failed(ctx context.Context, results ...notify.Result) error {
	r.Count("deliveries", "failed", len(results))
	now, trouble, dead := r.Now(), &r.Trouble, false
	if trouble.Failures++; trouble.Failures == 1 {
		trouble.Since = now
	}
	for _, result := range results {
		if result.RetryAfter > 0 {
			r.NotBefore = latest(r.NotBefore, now.Add(result.RetryAfter))
		}
		if trouble.Refusals++; !result.Refused {
			trouble.Refusals = 0
		}
		if !dead {
			trouble.Error, dead = result.Answer, result.Dead
		}
	}
	lasted := now.Sub(trouble.Since)
	trouble.RetryAt = retryTime(now, lasted)
	trouble.Paused = dead || trouble.Refusals >= maxRefusals || lasted >= pauseAfter && trouble.Failures >= pauseFailures

	log := r.Log.With("team", r.user.Team, "user", r.user.ID, "destination", r.destination.ID, "status", results[0].Status)
	switch {
	case lasted >= time.Hour:
		log.Error(LogFailingForAnHour)
	case trouble.Failures == 1:
		log.Warn("a delivery failed")
	}
	if !trouble.Paused {
		return nil
	}
	log.Error(LogPaused)
	return r.tellOfPause(ctx)
}

// tellOfPause sends a notice to the user's other destinations, and to a shared channel's managers.
func (r *run) tellOfPause(ctx context.Context) error {
	holding := false
	err := r.Store.UpdateOutbox(ctx, r.wake.OutboxRef, func(box *domain.Outbox) (bool, error) {
		r.Trouble.Told = cmp.Or(box.Progress.Trouble.Told, r.Now())
		box.Progress.Trouble.Told, holding = r.Trouble.Told, box.Lease.Holder == r.holder
		return holding, nil
	})
	if err != nil || !holding { // a run that overstayed leaves the pause to its successor
		return err
	}
	name, page := fmt.Sprintf("“%s”", r.destination.Name), "/destinations"
	if r.user.Channel {
		name, page = name+" of "+r.user.Name, "/as/"+r.user.ID+page
	}
	batch, err := notice.Save(ctx, r.Store, r.user.Team, append([]string{r.user.ID}, r.user.Managers...), domain.Alert{
		ID:      domain.AlertID(r.Trouble.Told, 0, r.destination.ID),
		Title:   "Deliveries to " + name + " are paused",
		Summary: "Its alerts are kept until you mend or resume it. The last answer: " + r.Trouble.Error,
		URL:     r.BaseURL + page,
	})
	if err != nil {
		return err
	}
	batch.Except = r.destination.ID
	return r.Jobs.Submit(ctx, domain.Job{Batch: &batch})
}
