package outbox

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// keptAttempts is how many tries a delivery remembers.
const keptAttempts = 8

// afterTry returns a delivery as a try with a message of its own leaves it. It is given up only on evidence that
// the destination takes other alerts and not this one.
func afterTry(d domain.Delivery, sent try, health domain.Health) domain.Delivery {
	othersGetThrough := d.Tries > 0 && health.Worked.After(d.LastAttempt().Time)
	d = withAttempt(d, attemptOf(sent), sent.result.Problem)
	if sent.result.OK {
		d.State = domain.Sent
		return d
	}
	if sent.result.Dead || sent.result.RetryAfter > 0 {
		return d
	}
	if othersGetThrough {
		d.SingledOut = sooner(d.SingledOut, sent.at)
	}
	if sent.result.Refused && !sent.plain {
		d.RefusedAlone = othersGetThrough
	}
	refusedInBothForms := sent.result.Refused && sent.plain && d.RefusedAlone
	if refusedInBothForms || othersGetThrough && sent.at.Sub(d.SingledOut) >= pauseAfter {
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
	failure := singledOut
	for i, d := range due {
		if tries[i].at.IsZero() {
			continue
		}
		d = afterTry(d, tries[i], w.state.Health)
		tried = append(tried, d)
		switch d.State {
		case domain.Sent:
			sent = append(sent, d)
		case domain.Failed:
			givenUp = append(givenUp, d)
		default:
			failures = append(failures, tries[i].result)
			if d.SingledOut.IsZero() {
				failure = failed
			}
		}
	}
	if len(tried) == 0 {
		return nil
	}

	w.keepPace()
	if len(sent) > 0 {
		w.noteSuccess(alertsOf(sent), slices.ContainsFunc(sent, func(d domain.Delivery) bool { return !d.Notice }))
		w.countMessage(sent)
	}
	if len(failures) > 0 {
		w.noteFailure(failure, failures...)
		w.hastenFallback(tried[0].Failure()) // a calm destination gets one at a time
	}
	if len(givenUp) > 0 {
		w.state.Health = afterEvent(w.state.Health, gaveUp, w.step.Now())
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
