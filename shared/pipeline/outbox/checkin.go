package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// A check-in asks a destination's readers about a few held alerts. It rides in a digest if one goes that day, and is
// otherwise a message of its own at the digest's time. That message is a favour asked, and no alert must suffer for
// it: it goes when nothing else has to, is tried once, and counts neither against a limit nor in the destination's
// health.

func (s *situation) takesCheckIns() bool {
	return s.to.Calm && !s.to.RoutedOnly && !s.settings.NoCheckIns
}

// planCheckIn looks for a check-in to send on its own, at the digest's time.
func (s *situation) planCheckIn() action {
	since := s.state.CheckIn.Since
	if since.IsZero() || !s.takesCheckIns() || inOutage(s.state.Health) {
		return action{}
	}
	at := s.afterQuietHours(later(s.settings.NextDigest(since, domain.Daily), s.now))
	if s.hasCome(at) {
		return action{checkIn: true}
	}
	return action{wait: at}
}

// watchForHeld starts the timer of the check-ins, if the worker's wake suggests that the filter may hold something.
//
// Holding an alert wakes no outbox, since that would cost a write for each. But a filter that holds alerts also
// sends some that it has ranked, if only as spot checks. The timer then runs until a look finds nothing held.
func (w *worker) watchForHeld() {
	ranks := slices.ContainsFunc(w.wake.Fresh, func(d domain.Delivery) bool { return d.Ranked })
	switch {
	case !w.situation().takesCheckIns():
		w.state.CheckIn.Since = time.Time{}
	case w.state.CheckIn.Since.IsZero() && (ranks || w.wake.Rescan):
		w.state.CheckIn.Since = w.step.Now()
	}
}

// sendCheckIn sends a check-in on its own, if one is due and there is enough to ask about.
func (w *worker) sendCheckIn(ctx context.Context) error {
	now := w.step.Now()
	due, err := w.isCheckInDue(ctx)
	if err != nil {
		return err
	}
	if !due {
		w.state.CheckIn.Since = now
		return nil
	}
	pool, err := w.heldSinceCheckIn(ctx, now)
	if err != nil {
		return err
	}
	if len(pool.held) == 0 || pool.allWeekly {
		w.state.CheckIn.Since = time.Time{}
		return nil
	}
	if !pool.isWorthAMessage(now) {
		w.state.CheckIn.Since = now
		return nil
	}
	checkIn, items, err := w.draw(ctx, pool.held)
	if err != nil {
		return err
	}
	// The day's turn is spent before the send, so that no fault can make two of it.
	w.noteCheckIn()
	if len(items) == 0 {
		return nil
	}
	if err := w.checkpoint(ctx); err != nil {
		return err
	}
	return w.postCheckIn(ctx, newBundle(domain.Daily, nil, checkIn), items)
}

func (w *worker) noteCheckIn() {
	now := w.step.Now()
	w.state.CheckIn = domain.NextCheckIn{Since: now, Previous: now}
}

// postCheckIn sends the message of a check-in that goes on its own, and records it if it gets through.
func (w *worker) postCheckIn(ctx context.Context, bundle domain.Bundle, items []notify.Item) error {
	// The message's page must be there before the message is.
	if err := w.step.Store.SaveBundle(ctx, w.wake.OutboxRef, bundle); err != nil {
		return fmt.Errorf("storing check-in %s: %w", bundle.ID, err)
	}
	sending, cancel := outlive(ctx, sendGrace)
	defer cancel()
	sent := w.step.send(sending, w.wake.OutboxRef, w.to, w.checkInMessage(bundle, items))
	if sent.err != nil {
		return sent.err
	}
	w.keepPace()
	if wait := sent.result.RetryAfter; wait > 0 {
		w.state.NotBefore = later(w.state.NotBefore, w.step.Now().Add(wait))
	}
	if !sent.result.OK {
		w.step.Log.Warn("a check-in was not taken", "team", w.user.Team, "user", w.user.ID, "destination", w.to.ID,
			"status", sent.result.Status)
		return nil
	}

	ctx, cancel = outlive(ctx, recordGrace)
	defer cancel()
	bundle.Sent = attemptOf(sent)
	if err := w.step.Store.SaveBundle(ctx, w.wake.OutboxRef, bundle); err != nil {
		return fmt.Errorf("recording check-in %s: %w", bundle.ID, err)
	}
	return w.recordCheckIn(ctx, bundle)
}

func (w *worker) checkInMessage(bundle domain.Bundle, items []notify.Item) notify.Message {
	message := w.messageOf(bundle, notify.TypeCheckIn)
	message.Heading = notify.CheckInHeading
	message.Items = items
	message.NoneURL = link.NoneURL(message.MoreURL)
	return message
}

// checkInForDigest draws the check-in of a digest that is about to go. It is empty if none is due. A digest never
// waits for its check-in, so it goes without one if that cannot be drawn.
func (w *worker) checkInForDigest(ctx context.Context, timing domain.Timing, gathered []checkin.Held) domain.CheckIn {
	// A digest that is tried again draws from no later alerts, so that it seldom becomes another message.
	until := sooner(w.state.Digest(timing).Failure.Since, w.step.Now())
	checkIn, err := w.drawIfDue(ctx, gathered, until)
	if err != nil {
		w.step.Log.Warn("a digest goes without its check-in", "team", w.user.Team, "user", w.user.ID, "error", err)
	}
	return checkIn
}

// drawIfDue draws from the held alerts that a digest has gathered, and reads further back only if those are few.
func (w *worker) drawIfDue(ctx context.Context, gathered []checkin.Held, until time.Time) (domain.CheckIn, error) {
	due, err := w.isCheckInDue(ctx)
	if err != nil || !due {
		return domain.CheckIn{}, err
	}
	held := those(gathered, func(alert checkin.Held) bool {
		arrived := domain.Arrival(alert.Alert)
		return arrived.After(w.state.CheckIn.Previous) && arrived.Before(until)
	})
	if len(held) < checkin.Size {
		pool, err := w.heldSinceCheckIn(ctx, until)
		if err != nil {
			return domain.CheckIn{}, err
		}
		held = pool.held
	}
	checkIn, _, err := w.draw(ctx, held)
	return checkIn, err
}

// recordCheckIn notes that a bundle's held alerts have just been shown.
func (w *worker) recordCheckIn(ctx context.Context, bundle domain.Bundle) error {
	checkIn := domain.CheckIn{Sent: w.step.Now(), Draws: bundle.Draws, Destination: w.to.ID}
	if len(checkIn.Shown()) == 0 {
		return nil
	}
	if err := w.step.Store.SaveCheckIn(ctx, w.wake.OutboxRef, checkIn); err != nil {
		return fmt.Errorf("recording the check-in of bundle %s: %w", bundle.ID, err)
	}
	return nil
}
