package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/store"
)

// bestHeld is how many held alerts a digest adds, from among the latest heldScan decisions.
const (
	bestHeld = 5
	heldScan = 3000
)

// sendDigest sends deliveries that are due, and have one timing, as a digest.
func (r *run) sendDigest(ctx context.Context, due []domain.Delivery) error {
	if len(due) == 0 || !r.maySend() {
		r.postpone(r.Now(), due...)
		return nil
	}
	content := "the best of what was held"
	if kept := len(due) - countHeld(due); kept > 0 {
		content = count(kept, "alert")
	}
	_, err := r.sendAsOne(ctx, notify.TypeDigest, fmt.Sprintf("Your %s digest: %s", due[0].Timing, content), due)
	return err
}

// heldDue is when the daily digest next looks at what was held, or zero if the user has not asked for that.
func (r *run) heldDue() time.Time {
	if r.HeldSince.IsZero() {
		return time.Time{}
	}
	return r.afterQuietHours(r.user.Settings.NextDigest(r.HeldSince, domain.Daily))
}

// queueHeld adds the best of what the model held to the daily digest, when that is due.
func (r *run) queueHeld(ctx context.Context) error {
	now := r.Now()
	switch {
	case !r.destination.Calm || !r.user.Settings.Digest.Held:
		r.HeldSince = time.Time{}
		return nil
	case r.HeldSince.IsZero():
		r.HeldSince = now
		return nil
	case r.heldDue().After(now) || r.Trouble.Paused:
		return nil
	}
	held, err := r.heldForHere(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(held, domain.ByRank)
	held = held[:min(bestHeld, len(held))]
	r.postpone(now, held...)
	r.HeldSince = now
	return r.Store.Enqueue(ctx, map[domain.OutboxRef][]domain.Delivery{r.wake.OutboxRef: held})
}

// heldForHere returns what the model held since the last digest, would have come to this destination,
// and has not been found and rated by the user.
func (r *run) heldForHere(ctx context.Context) ([]domain.Delivery, error) {
	subs, err := r.Store.Subscriptions(ctx, r.user.Team, r.user.ID)
	if err != nil {
		return nil, err
	}
	comesHere := map[string]bool{}
	for _, sub := range subs {
		route := r.user.Existing(sub.Destinations)
		comesHere[sub.Source] = (len(route) == 0 || slices.Contains(route, r.destination.ID)) && !r.Now().Before(sub.MutedUntil)
	}
	decisions, err := r.Store.Decisions(ctx, r.user, store.Span{From: domain.FirstAlertID(r.HeldSince), Reverse: true, Limit: heldScan})
	if err != nil {
		return nil, err
	}
	var held []domain.Delivery
	var ids []string
	for _, d := range decisions {
		if d.HeldByModel() && comesHere[d.Source] {
			ids = append(ids, d.Alert)
			held = append(held, domain.Delivery{
				Alert: d.Alert, State: domain.Pending, Timing: domain.Daily, Queued: r.HeldSince, Score: d.Assessment.Score, Held: true,
			})
		}
	}
	ratings, err := r.Store.RatingsByID(ctx, r.user, ids)
	return slices.DeleteFunc(held, func(d domain.Delivery) bool { return ratings[d.Alert].Thumb != domain.Withdrawn }), err
}
