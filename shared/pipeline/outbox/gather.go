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

const (
	decisionsPerRead = 500
	// One digest reads at most maxDigestScan decisions, and has about maxBacklog alerts. Another then follows.
	maxDigestScan = 20_000
	// bestHeld is how many held alerts the daily digest adds, if the user wants that.
	bestHeld = 5
	// heldCandidates is how many of the best are checked for a rating, which rules an alert out.
	heldCandidates = 50
)

// gathering is what the user's history has for a digest.
type gathering struct {
	at   time.Time
	kept []domain.Delivery
	// heldCount is how many alerts the filter held that would have come to this destination.
	heldCount int
	bestHeld  []string
	// rest is set, to where the next digest begins, if there was too much for one.
	rest string
}

// waitsFor reports whether a decision belongs in a destination's digest, if it has not been sent.
func waitsFor(state domain.Progress, timing domain.Timing, to domain.Destination, decision domain.Decision) bool {
	if !slices.Contains(decision.Destinations, to.ID) {
		return false
	}
	d := newDelivery(decision, to, time.Time{})
	if d.Timing == domain.Instant {
		d.Timing = domain.Daily
		d.Capped = true
	}
	return d.Timing == timing && covers(state, d)
}

// gatherDigest reads a digest's alerts from the user's decisions.
func (w *worker) gatherDigest(ctx context.Context, timing domain.Timing) (gathering, error) {
	found := gathering{at: w.step.Now()}
	heldFrom := domain.FirstAlertID(w.heldWindow(timing))
	var held []heldAlert
	span := store.Span{From: domain.Earlier(w.state.Digest(timing).From, heldFrom), Limit: decisionsPerRead}
	for scanned := 0; ; scanned += decisionsPerRead {
		page, err := w.step.Store.DecisionsForDigest(ctx, w.user, span)
		if err != nil {
			return found, fmt.Errorf("reading the decisions for a digest: %w", err)
		}
		for _, decision := range page {
			if waitsFor(w.state, timing, w.to, decision) {
				found.kept = append(found.kept, newDelivery(decision, w.to, found.at))
			}
			if decision.HeldByModel() && decision.Alert >= heldFrom {
				score := decision.Assessment.Score
				held = append(held, heldAlert{id: decision.Alert, source: decision.Source, score: score})
			}
		}
		if len(page) < decisionsPerRead {
			break
		}
		span.After = page[len(page)-1].Alert
		if len(found.kept) >= maxBacklog || scanned >= maxDigestScan {
			if from := w.state.Digest(timing).From; from != "" {
				found.rest = max(from, span.After)
			}
			break
		}
	}

	var err error
	found.kept, err = w.unsent(ctx, found.kept)
	if err != nil {
		return found, err
	}
	held, err = w.heldForHere(ctx, held)
	if err != nil {
		return found, err
	}
	found.heldCount = len(held)
	if timing == domain.Daily && !w.state.HeldSince.IsZero() {
		found.bestHeld, err = w.bestUnrated(ctx, held)
	}
	return found, err
}

// heldWindow returns the start of the time whose held alerts a digest tells of.
func (w *worker) heldWindow(timing domain.Timing) time.Time {
	if timing == domain.Daily && !w.state.HeldSince.IsZero() {
		return w.state.HeldSince
	}
	days := 1
	if timing == domain.Weekly {
		days = 7
	}
	return later(w.state.Digest(timing).Previous, w.step.Now().AddDate(0, 0, -days))
}

// unsent returns those of a digest's candidates that have not gone, and are not about to go, in another message.
func (w *worker) unsent(ctx context.Context, candidates []domain.Delivery) ([]domain.Delivery, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	finished, err := w.step.Store.Finished(ctx, w.wake.OutboxRef, alertsOf(candidates), w.state.LastBundled)
	if err != nil {
		return nil, fmt.Errorf("reading the finished deliveries: %w", err)
	}
	for _, d := range w.backlog.pending {
		finished[d.Alert] = d
	}
	return those(candidates, func(d domain.Delivery) bool { return finished[d.Alert].State == "" }), nil
}

type heldAlert struct {
	id, source string
	score      float32
}

// heldForHere returns those held alerts that would have come to this destination.
func (w *worker) heldForHere(ctx context.Context, held []heldAlert) ([]heldAlert, error) {
	if len(held) == 0 {
		return nil, nil
	}
	subscriptions, err := w.step.Store.Subscriptions(ctx, w.user.Team, w.user.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the subscriptions: %w", err)
	}
	comesHere := map[string]bool{}
	for _, sub := range subscriptions {
		route := w.user.Existing(sub.Destinations)
		muted := w.step.Now().Before(sub.MutedUntil)
		comesHere[sub.Source] = !muted && (len(route) == 0 || slices.Contains(route, w.to.ID))
	}
	return those(held, func(alert heldAlert) bool { return comesHere[alert.source] }), nil
}

// bestUnrated returns the best few held alerts that the user has not found and rated.
func (w *worker) bestUnrated(ctx context.Context, held []heldAlert) ([]string, error) {
	slices.SortStableFunc(held, func(a, b heldAlert) int { return cmp.Compare(b.score, a.score) })
	var best []string
	for _, alert := range held[:min(heldCandidates, len(held))] {
		best = append(best, alert.id)
	}
	ratings, err := w.step.Store.RatingsByID(ctx, w.user, best)
	if err != nil {
		return nil, fmt.Errorf("reading %d ratings: %w", len(best), err)
	}
	best = those(best, func(id string) bool { return ratings[id].Thumb == domain.Withdrawn })
	return best[:min(bestHeld, len(best))], nil
}
