package outbox

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// sendRollUp sends deliveries in one message, and records the outcome.
func (w *worker) sendRollUp(ctx context.Context, due []domain.Delivery) error {
	if len(due) == 1 {
		return w.sendLoneRollUp(ctx, due)
	}
	all := ranked(due, rollUpSize)
	shown := all[:min(rollUpSize, len(all))]
	items, err := w.items(ctx, alertsOf(shown))
	if err != nil {
		return err
	}
	if len(items) < len(shown) {
		return w.giveUpAllExpired(ctx, all)
	}

	critical := all[0].Critical
	bundle, message := w.rollUpOf(all, items)
	if fitting := notify.Capacity(w.to, message); critical && fitting < len(all) {
		// None may hide behind "and 3 more", so those that do not fit go in the next message.
		return w.sendRollUp(ctx, all[:fitting])
	}
	if err := w.noteLatestStates(ctx, all); err != nil {
		return err
	}
	sent, err := w.sendBundle(ctx, bundle, message, &w.state.RollUp)
	if err != nil {
		return err
	}

	ctx, cancel := outlive(ctx, recordGrace)
	defer cancel()
	if !sent.result.OK {
		return w.recordFailedRollUp(ctx, shown, sent)
	}
	w.countMessage(all)
	if !critical {
		w.state.LastRollUp = w.step.Now()
	}
	return w.forget(ctx, all)
}

// sendLoneRollUp sends a roll-up of one as an ordinary alert. It still counts as the one roll-up that a minute may have.
func (w *worker) sendLoneRollUp(ctx context.Context, due []domain.Delivery) error {
	before := w.state.Health.Reached
	err := w.sendSingles(ctx, due)
	if taken := w.state.Health.Reached; !taken.Equal(before) && !due[0].Critical {
		w.state.LastRollUp = taken
	}
	return err
}

// giveUpAllExpired looks at all of a roll-up at once, so that the user gets one notice.
func (w *worker) giveUpAllExpired(ctx context.Context, all []domain.Delivery) error {
	kept := map[string]notify.Item{}
	for group := range slices.Chunk(alertsOf(all), sendsPerRound) {
		items, err := w.items(ctx, group)
		if err != nil {
			return err
		}
		for alert := range items {
			kept[alert] = notify.Item{}
		}
	}
	return w.giveUpExpired(ctx, all, kept)
}

func (w *worker) rollUpOf(all []domain.Delivery, items map[string]notify.Item) (domain.Bundle, notify.Message) {
	bundle := newBundle(domain.Instant, alertsOf(all), domain.CheckIn{})
	message := w.messageOf(bundle, notify.TypeRolledUp)
	message.Heading = text.Plural(len(all), "new alert")
	if all[0].Critical {
		message.Heading = text.Plural(len(all), "critical alert")
	}
	for _, d := range all[:min(rollUpSize, len(all))] {
		message.Items = append(message.Items, items[d.Alert])
	}
	message.More = len(all) - len(message.Items)
	return bundle, message
}

// recordFailedRollUp notes the try on the alerts that were shown. A roll-up may be tried for days, so it does
// not rewrite every row each time. A refusal blames none of them, since nobody knows which was the cause.
func (w *worker) recordFailedRollUp(ctx context.Context, shown []domain.Delivery, sent try) error {
	attempt := attemptOf(sent)
	attempt.Refused = false
	tried := make([]domain.Delivery, len(shown))
	for i, d := range shown {
		tried[i] = withAttempt(d, attempt, sent.result.Problem)
	}
	return w.save(ctx, tried)
}

// newBundle names a bundle after its alerts, so that a repeat of its message has the same id and page.
func newBundle(timing domain.Timing, kept []string, checkIn domain.CheckIn) domain.Bundle {
	held := checkIn.Shown()
	named := kept
	if len(kept) == 0 {
		named = held
	}
	sorted := slices.Sorted(slices.Values(slices.Concat(kept, held)))
	id := link.Group(slices.Max(named), domain.HashID(8, sorted...))
	return domain.Bundle{ID: id, Timing: timing, Alerts: kept, Held: held, Draws: checkIn.Draws}
}

// messageOf begins the message of a bundle.
func (w *worker) messageOf(bundle domain.Bundle, kind string) notify.Message {
	page := link.Link{OutboxRef: w.wake.OutboxRef, Subject: bundle.ID}
	return notify.Message{
		ID:      w.messageID(slices.Max(slices.Concat(bundle.Alerts, bundle.Held)), bundle.ID),
		Type:    kind,
		Time:    w.step.Now(),
		MoreURL: w.step.BaseURL + link.GroupPath + page.Token(w.to.LinkKey),
	}
}

// sendBundle sends the message of a roll-up or digest, in the form that its failures so far call for, and adds
// to those if it fails again. If it gets through, the bundle is the record of what became of all its alerts.
func (w *worker) sendBundle(
	ctx context.Context, bundle domain.Bundle, message notify.Message, failure *domain.Failure,
) (try, error) {
	// The message's page must be there before the message is.
	if err := w.step.Store.SaveBundle(ctx, w.wake.OutboxRef, bundle); err != nil {
		return try{}, fmt.Errorf("storing bundle %s: %w", bundle.ID, err)
	}
	if fallsBack(*failure, w.state.Health) {
		message.Plain = true
		message.Items = nil
		message.NoneURL = ""
		message.More = len(bundle.Alerts)
	}
	sent := w.sendList(ctx, message, bundle.Alerts)
	if sent.err != nil {
		return sent, sent.err
	}
	if !sent.result.OK {
		*failure = failure.With(attemptOf(sent))
		w.hastenFallback(*failure)
		return sent, nil
	}

	ctx, cancel := outlive(ctx, recordGrace)
	defer cancel()
	bundle.Sent = attemptOf(sent)
	w.state.LastBundled = max(w.state.LastBundled, bundle.ID)
	if err := w.step.Store.SaveBundle(ctx, w.wake.OutboxRef, bundle); err != nil {
		return try{}, fmt.Errorf("recording bundle %s: %w", bundle.ID, err)
	}
	return sent, nil
}

// sendList sends one message that carries some alerts, and notes what that shows of the destination.
func (w *worker) sendList(ctx context.Context, message notify.Message, alerts []string) try {
	// After a stall, as when a machine sleeps, another worker may have sent later states of the list's alarms.
	if !w.step.Now().Before(w.box.Value.Lease.Until) {
		return try{err: errLeaseLost}
	}
	ctx, cancel := outlive(ctx, sendGrace)
	defer cancel()
	sent := w.step.send(ctx, w.wake.OutboxRef, w.to, message)
	if sent.err != nil {
		return sent
	}
	w.keepPace()
	if sent.result.OK {
		// A notice has no thumbs.
		w.noteSuccess(alerts, slices.ContainsFunc(message.Items, func(item notify.Item) bool { return item.Up != "" }))
	} else {
		w.noteFailure(failed, sent.result)
	}
	return sent
}
