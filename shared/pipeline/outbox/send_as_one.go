package outbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// shown is how many kept alerts a roll-up or digest lists. Its page has the rest.
const shown = 10

func byAlert(a, b domain.Delivery) int { return strings.Compare(a.Alert, b.Alert) }

// sendAsOne sends deliveries in one message of a type, and records the outcome. A roll-up of one goes as
// a plain alert.
func (r *run) sendAsOne(ctx context.Context, kind, heading string, all []domain.Delivery) (sent bool, err error) {
	best := bringBestForward(all)
	items, err := r.items(ctx, best)
	if err != nil {
		return false, err
	}
	if len(items) < len(best) { // some have left the history; the others get another turn
		r.postpone(r.Now(), all...)
		return false, r.Store.SaveDeliveries(ctx, r.wake.OutboxRef, best)
	}
	message, group := r.single(all[0], items[all[0].Alert]), ""
	if len(all) > 1 || kind == notify.TypeDigest {
		message, group = r.list(kind, heading, all)
		// If the service refused this list, something in it is to blame, so only the link to its page goes.
		if r.Trouble.Refusals == 0 || !slices.ContainsFunc(best, func(d domain.Delivery) bool { return d.Tries > 0 }) {
			for _, d := range best {
				message.Items = append(message.Items, items[d.Alert])
			}
		}
		message.More = len(all) - len(message.Items)
	}

	at := r.Now()
	ctx = context.WithoutCancel(ctx) // a message that goes out must be recorded, even if the process is stopping
	result, err := r.sendTo(ctx, r.wake.OutboxRef, r.destination, message)
	if err != nil {
		return false, err
	}
	r.NotBefore = r.Now().Add(notify.Pace(r.destination.Kind))
	if !result.OK {
		for i := range best { // a failed list may be tried for days, so it does not rewrite every delivery each time
			attempted(&best[i], at, result)
		}
		if err := r.failed(ctx, result); err != nil {
			return false, err
		}
		r.backOff(all, result.Refused && group == "")
		return false, r.Store.SaveDeliveries(ctx, r.wake.OutboxRef, best)
	}
	r.succeeded(len(all))
	for i := range all {
		if attempted(&all[i], at, result); group != "" {
			all[i].Group = group
		}
	}
	return true, r.Store.SaveDeliveries(ctx, r.wake.OutboxRef, all)
}

// backOff settles when deliveries whose message failed are tried again. One that the service refused
// on its own is given up, so that it does not hold up the rest.
func (r *run) backOff(failed []domain.Delivery, refusedAlone bool) {
	switch first := &failed[0]; {
	case refusedAlone && !r.Trouble.Paused:
		first.State = domain.Failed
	case r.destination.Calm:
		r.NotBefore = latest(r.NotBefore, r.Trouble.RetryAt)
		r.postpone(r.Now(), failed...)
	default: // a digest to an app, whose single alerts do not wait for it
		r.postpone(retryTime(lastTry(*first), failedFor(*first)), failed...)
	}
}

// bringBestForward ranks deliveries and returns the start of them, which is what a message lists: the best
// that were kept, then the best that were held.
func bringBestForward(all []domain.Delivery) []domain.Delivery {
	slices.SortStableFunc(all, domain.ByRank)
	kept := len(all) - countHeld(all)
	listed, held := min(shown, kept), min(bestHeld, len(all)-kept)
	for i := range held {
		all[listed+i], all[kept+i] = all[kept+i], all[listed+i]
	}
	return all[:listed+held]
}

func countHeld(all []domain.Delivery) (held int) {
	for _, d := range all {
		if d.Held {
			held++
		}
	}
	return held
}

// list begins a roll-up or digest, and returns the name of its group with it.
func (r *run) list(kind, heading string, all []domain.Delivery) (notify.Message, string) {
	first, last := slices.MinFunc(all, byAlert).Alert, slices.MaxFunc(all, byAlert).Alert
	page := link.Link{OutboxRef: r.wake.OutboxRef, Subject: link.Group(first, last)}
	return notify.Message{
		ID: r.messageID(first, last+kind), Type: kind, Time: r.Now(), Heading: heading,
		MoreURL: r.BaseURL + link.GroupPath + page.Token(r.destination.LinkKey),
	}, first
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
