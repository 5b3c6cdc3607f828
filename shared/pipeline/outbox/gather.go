package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/store"
)

const (
	decisionsPerRead = 500
	// One digest reads at most maxDigestScan decisions, and has about maxWorklist alerts. Another then follows.
	maxDigestScan = 20_000
	// rescoreTime leaves a digest time to be sent and recorded within the lease.
	rescoreTime = 10 * time.Second
)

// gathering is what the user's history has for a digest.
type gathering struct {
	at   time.Time
	kept []domain.Delivery
	// held has what the model held in the time that the digest covers, and would otherwise have come here.
	held []checkin.Held
	// rest is set, to where the next digest begins, if there was too much for one.
	rest string
}

// awaitingDigest returns a decision's delivery, and whether one of the destination's digests will find it. It may
// have been sent already.
func (s *situation) awaitingDigest(decision domain.Decision) (domain.Delivery, bool) {
	d := s.unrecorded(decision)
	return d, slices.Contains(decision.Destinations, s.to.ID) && inNextDigest(s.state, d)
}

// gatherDigest reads a digest's alerts from the user's decisions.
func (w *worker) gatherDigest(ctx context.Context, timing domain.Timing) (gathering, error) {
	s := w.situation()
	found := gathering{at: s.now}
	heldFrom := domain.FirstAlertID(w.heldWindow(timing))
	var scored []domain.Decision
	span := store.Span{From: domain.Earlier(w.state.Digest(timing).From, heldFrom), Limit: decisionsPerRead}
	for scanned := 0; ; scanned += decisionsPerRead {
		page, err := w.step.Store.DecisionsForDigest(ctx, w.user, span)
		if err != nil {
			return found, fmt.Errorf("reading the decisions for a digest: %w", err)
		}
		for _, decision := range page {
			if d, awaits := s.awaitingDigest(decision); awaits && d.Timing == timing {
				found.kept = append(found.kept, d)
				if decision.Assessment != nil {
					scored = append(scored, decision)
				}
			}
			if decision.HeldByModel() && decision.Alert >= heldFrom {
				found.held = append(found.held, heldOf(decision))
			}
		}
		if len(page) < decisionsPerRead {
			break
		}
		span.After = page[len(page)-1].Alert
		if len(found.kept) >= maxWorklist || scanned >= maxDigestScan {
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
	found.kept, err = w.withoutOutdated(ctx, found.kept)
	if err != nil {
		return found, err
	}
	w.rescore(ctx, found.kept, scored)
	found.held, err = w.heldForHere(ctx, found.held)
	return found, err
}

// rescore gives a digest's alerts the scores that the filter would give them now. It may have learned much while
// they waited. If that fails they keep their old scores, since a digest in a worse order is better than none.
func (w *worker) rescore(ctx context.Context, kept []domain.Delivery, scored []domain.Decision) {
	if len(kept) < 2 || len(scored) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, rescoreTime)
	defer cancel()
	scores, err := w.step.Rescore(ctx, w.user, scored)
	if err != nil {
		w.step.Log.Warn("a digest is ranked by older scores", "team", w.user.Team, "user", w.user.ID, "error", err)
	}
	for i, d := range kept {
		if score, known := scores[d.Alert]; known {
			kept[i].Score = score
		}
	}
}

// heldWindow returns the start of the time whose held alerts a digest tells of.
func (w *worker) heldWindow(timing domain.Timing) time.Time {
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
	for _, d := range w.worklist.pending {
		finished[d.Alert] = d
	}
	return those(candidates, func(d domain.Delivery) bool { return finished[d.Alert].State == "" }), nil
}

// heldForHere returns those held alerts that would have come to this destination.
func (w *worker) heldForHere(ctx context.Context, held []checkin.Held) ([]checkin.Held, error) {
	if len(held) == 0 {
		return nil, nil
	}
	sources, err := w.sourcesHere(ctx)
	return those(held, func(alert checkin.Held) bool {
		_, comesHere := sources[alert.Source]
		return comesHere
	}), err
}
