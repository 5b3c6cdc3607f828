package outbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// What the step logs of a destination's trouble. The AWS deployment's alarm matches these lines.
const (
	LogFailingForAnHour = "a destination has failed for an hour"
	LogPaused           = "a destination is paused"
)

const (
	// Retries fall on a beat, so that one wake serves all that failed at about the same time.
	retryBeat  = 5 * time.Second
	maxBackoff = 15 * time.Minute
	// A destination pauses once it has failed for pauseAfter, and at least pauseFailures times: a laptop
	// that slept through those days has not tried.
	pauseAfter    = 72 * time.Hour
	pauseFailures = 50
	// maxProbeGap is the longest that a paused destination goes untried.
	maxProbeGap  = 6 * time.Hour
	keptAttempts = 8
)

// retryTime returns the try after a failure that has lasted so long: on the next beat for the first minute,
// then after a quarter of its length.
func retryTime(failed time.Time, lasted time.Duration) time.Time {
	if lasted >= domain.StalledAfter {
		failed = failed.Add(min(lasted/4, maxBackoff))
	}
	return failed.Truncate(retryBeat).Add(retryBeat)
}

// goesPlain reports whether a delivery is next to be tried in the service's plainest form. One that is refused
// alternates between the forms. But once the destination works again, the full form gets another chance,
// because the fault may not have been the message's.
func goesPlain(d domain.Delivery, state domain.Progress) bool {
	last := d.LastAttempt()
	mended := later(state.Worked, state.Recovered).After(last.Time)
	return last.Refused && !last.Plain && (d.SingledOut || !mended)
}

// afterTry returns a delivery as a try with a message of its own leaves it. Worked is the destination's last
// success. A delivery is given up only on evidence that the destination takes others and not this one.
func afterTry(d domain.Delivery, sent try, worked time.Time) domain.Delivery {
	overtaken := d.Tries > 0 && worked.After(d.LastAttempt().Time)
	d = withAttempt(d, attemptOf(sent), sent.result.Problem)
	if sent.result.OK {
		d.State = domain.Sent
		return d
	}
	if sent.result.Dead || sent.result.RetryAfter > 0 {
		return d
	}
	if overtaken {
		d.Overtaken = sooner(d.Overtaken, sent.at)
	}
	if sent.result.Refused && !sent.plain {
		d.SingledOut = overtaken
	}
	refusedInBothForms := sent.result.Refused && sent.plain && d.SingledOut
	if refusedInBothForms || overtaken && sent.at.Sub(d.Overtaken) >= pauseAfter {
		d.State = domain.Failed
	}
	return d
}

func attemptOf(sent try) domain.Attempt {
	attempt := domain.Attempt{
		Time:    sent.at,
		Status:  sent.result.Status,
		Refused: sent.result.Refused,
		Plain:   sent.plain,
	}
	if !sent.result.OK {
		attempt.Answer = sent.result.Answer
	}
	return attempt
}

func withAttempt(d domain.Delivery, attempt domain.Attempt, problem string) domain.Delivery {
	d.Tries++
	d.Problem = problem
	d.Attempts = append(slices.Clone(d.Attempts), attempt)
	if len(d.Attempts) > keptAttempts {
		drop := 1 // the first try dates the failure, so it stays unless it is from before a re-send
		if d.Tries < len(d.Attempts) {
			drop = 0
		}
		d.Attempts = slices.Delete(d.Attempts, drop, drop+1)
	}
	return d
}

// recordSingles stores what came of a message for each delivery.
func (w *worker) recordSingles(ctx context.Context, due []domain.Delivery, tries []try) error {
	tried := make([]domain.Delivery, 0, len(due))
	sent := make([]domain.Delivery, 0, len(due))
	var givenUp []domain.Delivery
	var failures []notify.Result
	general := false
	for i, d := range due {
		if tries[i].at.IsZero() {
			continue
		}
		d = afterTry(d, tries[i], w.state.Worked)
		tried = append(tried, d)
		switch d.State {
		case domain.Sent:
			sent = append(sent, d)
		case domain.Failed:
			givenUp = append(givenUp, d)
		default:
			failures = append(failures, tries[i].result)
			general = general || d.Overtaken.IsZero()
		}
	}
	if len(tried) == 0 {
		return nil
	}

	w.keepPace()
	if len(sent) > 0 {
		w.noteSuccess(len(sent))
		w.countMessage(sent)
	}
	if len(failures) > 0 {
		w.noteFailure(general, failures...)
	}
	if len(givenUp) > 0 && !w.state.Trouble.General {
		w.state.Trouble = domain.Trouble{} // the trouble was with those alerts, and not with the destination
	}
	// The notice goes first. If the worker then dies, the user is told twice and not never.
	if err := w.reportGivenUp(ctx, givenUp); err != nil {
		return err
	}
	return w.save(ctx, tried)
}

// giveUpExpired ends those of some deliveries that have no item, because their alerts have left the history.
func (w *worker) giveUpExpired(ctx context.Context, due []domain.Delivery, items map[string]notify.Item) error {
	const problem = "the alert left the history before it could be sent"
	var expired []domain.Delivery
	for _, d := range due {
		if _, kept := items[d.Alert]; !kept {
			d = withAttempt(d, domain.Attempt{Time: w.step.Now(), Answer: problem}, problem)
			d.State = domain.Failed
			expired = append(expired, d)
		}
	}
	w.step.Count("deliveries", "given-up", len(expired))
	w.state.Expired += len(expired)
	w.state.LastExpired = w.step.Now()
	if err := w.checkpoint(ctx); err != nil {
		return err
	}
	return w.save(ctx, expired)
}

func (w *worker) keepPace() {
	if pace := notify.Pace(w.to.Kind); pace > 0 {
		w.state.NotBefore = w.step.Now().Add(pace)
	}
}

// countMessage counts a message to a calm destination against the minute's limit and the daily cap.
// Urgent alerts take nothing from the cap.
func (w *worker) countMessage(carried []domain.Delivery) {
	if !w.to.Calm {
		return
	}
	now := w.step.Now()
	w.state.Recent = append(withinMinute(w.state.Recent, now), now)
	if today := localDay(w.user.Settings, now); w.state.Day != today {
		w.state.Day = today
		w.state.Today = 0
	}
	if len(those(carried, isUrgent)) < len(carried) {
		w.state.Today++
	}
}

// noteSuccess notes that the destination took some alerts. Whatever waited for it to work is now due.
func (w *worker) noteSuccess(alerts int) {
	w.step.Count("deliveries", "sent", alerts)
	now := w.step.Now()
	trouble := w.state.Trouble
	if trouble.Paused || trouble.Failures > 0 && now.Sub(trouble.Since) >= domain.StalledAfter {
		w.state.Recovered = now
	}
	w.state.Worked = now
	w.state.Trouble = domain.Trouble{}
}

// noteFailure notes tries that failed together. It backs off, and pauses a destination that is gone.
func (w *worker) noteFailure(general bool, results ...notify.Result) {
	w.step.Count("deliveries", "failed", len(results))
	now := w.step.Now()
	trouble := &w.state.Trouble
	worst := results[0]
	for _, result := range results {
		if result.RetryAfter > 0 {
			w.state.NotBefore = later(w.state.NotBefore, now.Add(result.RetryAfter))
		}
		if result.Dead {
			worst = result
		}
	}
	trouble.Failures++
	trouble.Since = cmp.Or(trouble.Since, now)
	trouble.Last = now
	trouble.Status = worst.Status
	trouble.Error = worst.Problem
	trouble.General = trouble.General || general
	trouble.ListRefused = false
	trouble.Refusals++
	if !worst.Refused {
		trouble.Refusals = 0
	}

	lasted := now.Sub(trouble.Since)
	trouble.Paused = trouble.Paused || worst.Dead || lasted >= pauseAfter && trouble.Failures >= pauseFailures
	trouble.RetryAt = retryTime(now, lasted)
	if trouble.Paused {
		trouble.RetryAt = now.Add(min(max(lasted/4, maxBackoff), maxProbeGap))
	}

	log := w.step.Log.With("team", w.user.Team, "user", w.user.ID, "destination", w.to.ID, "status", worst.Status)
	switch {
	case trouble.Paused && trouble.Told.IsZero():
		log.Error(LogPaused)
	case trouble.Paused: // a probe is no news
	case lasted >= time.Hour:
		log.Error(LogFailingForAnHour)
	case trouble.Failures == 1:
		log.Warn("a delivery failed")
	}
}
