package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// inNextDigest reports whether a delivery is for a digest, and within the span of the history that this digest will
// read. It then needs no row.
func inNextDigest(state domain.Progress, d domain.Delivery) bool {
	digest := state.Digest(d.Timing)
	return isDigest(d.Timing) && digest.From != "" && digest.From <= d.Alert && (digest.Capped || !d.Capped)
}

// addToDigests moves the start of each digest back until it takes in some deliveries, which then need no rows.
func (w *worker) addToDigests(ctx context.Context, bound []domain.Delivery) error {
	hasRows := false
	for _, d := range bound {
		digest := w.state.Digest(d.Timing)
		digest.From = domain.Earlier(digest.From, d.Alert)
		digest.Since = sooner(digest.Since, d.Queued)
		digest.Capped = digest.Capped || d.Capped
		hasRows = hasRows || w.worklist.stored[d.Alert] != ""
	}
	if hasRows {
		if err := w.checkpoint(ctx); err != nil {
			return err
		}
	}
	return w.forget(ctx, bound)
}

// sendDigest gathers the daily or the weekly digest and sends it, unless it turns out to be empty.
func (w *worker) sendDigest(ctx context.Context, timing domain.Timing) error {
	found, err := w.gatherDigest(ctx, timing)
	if err != nil {
		return err
	}
	if len(found.kept) == 0 {
		w.closeDigest(timing, found)
		return nil
	}

	bundle, err := w.digestBundle(ctx, timing, found)
	if err != nil {
		return err
	}
	message := w.messageOf(bundle, notify.TypeDigest)
	message.Heading = fmt.Sprintf("Your %s digest: %s", timing, text.Plural(len(bundle.Alerts), "alert"))
	message.HeldCount = len(found.held)
	message.TeachURL = w.step.BaseURL + "/teach"
	shown, err := w.fillDigest(ctx, &message, bundle, 0)
	if err != nil {
		return err
	}

	sent, err := w.sendBundle(ctx, bundle, message, &w.state.Digest(timing).Failure)
	if err != nil || !sent.result.OK {
		return err
	}
	w.closeDigest(timing, found)
	if len(bundle.Held) > 0 {
		w.noteCheckIn()
	}
	if sent.plain { // its page has everything, so no sequel follows
		w.noteShown(bundle, 0)
		return nil
	}
	return w.recordPart(ctx, bundle, shown)
}

// recordPart notes that one of a digest's messages got through. The last of them has the check-in, if there is one.
func (w *worker) recordPart(ctx context.Context, bundle domain.Bundle, shown int) error {
	w.noteShown(bundle, shown)
	if shown > 0 {
		return nil
	}
	ctx, cancel := outlive(ctx, recordGrace)
	defer cancel()
	return w.recordCheckIn(ctx, bundle)
}

// closeDigest starts the next digest where a gathering ended.
func (w *worker) closeDigest(timing domain.Timing, found gathering) {
	digest := w.state.Digest(timing)
	next := domain.NextDigest{Previous: found.at}
	if found.rest != "" { // there was too much for one, so the next is due at once
		next.From = found.rest
		next.Since = digest.Since
		next.Capped = digest.Capped
	}
	*digest = next
}

// noteShown notes how many of a digest's alerts its messages have shown. Zero means that no more are to come.
func (w *worker) noteShown(bundle domain.Bundle, shown int) {
	w.state.Sequel = domain.Sequel{}
	if shown > 0 {
		w.state.Sequel = domain.Sequel{Bundle: bundle.ID, Shown: shown}
	}
}

// sendSequel sends more of a digest. If the service refuses it, the rest is left to the digest's page.
func (w *worker) sendSequel(ctx context.Context) error {
	sequel := w.state.Sequel
	bundle, err := w.step.Store.Bundle(ctx, w.wake.OutboxRef, sequel.Bundle)
	if errors.Is(err, domain.ErrNotFound) {
		w.noteShown(bundle, 0)
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading bundle %s: %w", sequel.Bundle, err)
	}
	message := w.messageOf(bundle, notify.TypeDigest)
	message.ID += fmt.Sprintf("_%02d", sequel.Shown)
	message.Heading = fmt.Sprintf("Your %s digest, continued", bundle.Timing)
	shown, err := w.fillDigest(ctx, &message, bundle, sequel.Shown)
	if err != nil {
		return err
	}
	if len(message.Items) == 0 {
		w.noteShown(bundle, 0)
		return nil
	}
	sent := w.sendList(ctx, message, nil)
	switch {
	case sent.result.OK:
		return w.recordPart(ctx, bundle, shown)
	case sent.result.Refused:
		w.noteShown(bundle, 0)
	}
	return sent.err
}

// fillDigest gives a message as many of a digest's alerts as the service can show, after skipping some.
// If more are left to show, it returns how many the next message is to skip.
func (w *worker) fillDigest(ctx context.Context, message *notify.Message, bundle domain.Bundle, skip int) (int, error) {
	places := bundle.Places()
	places = places[:min(w.user.Settings.Digest.Shown(), len(places))]
	best, own := shownOf(places)
	toShow := slices.Concat(best, bundle.Held)
	skip = min(skip, len(toShow))
	items, err := w.items(ctx, toShow[skip:])
	if err != nil {
		return 0, err
	}
	if err := w.dropOutdatedItems(ctx, items); err != nil {
		return 0, err
	}
	for _, alert := range toShow[skip:] {
		if item, inHistory := items[alert]; inHistory {
			item.Held = slices.Contains(bundle.Held, alert)
			message.Items = append(message.Items, inPlace(item, places))
		}
	}
	message.More = len(bundle.Alerts) - own
	if len(bundle.Held) > 0 {
		message.NoneURL = link.NoneURL(message.MoreURL)
	}

	fitting := notify.Capacity(w.to, *message)
	if fitting >= len(message.Items) {
		return 0, nil
	}
	// A check-in stays in one piece, since one press answers for all of it.
	if start := slices.IndexFunc(message.Items, func(item notify.Item) bool { return item.Held }); start > 0 {
		fitting = min(fitting, start)
	}
	message.NoneURL = ""
	next := slices.Index(toShow, message.Items[fitting].AlertID)
	message.Items = message.Items[:fitting]
	message.More = 0 // the last message counts what only the page has
	return next, nil
}
