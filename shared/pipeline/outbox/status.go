package outbox

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// Statuses returns, by alert, what became of each kept alert among some of a user's decisions, at each
// destination that it was routed to. It says nothing of a delivery that finished over 30 days ago.
// Its cost is a few reads for each destination, however many the decisions are.
func (s *Step) Statuses(
	ctx context.Context, user domain.User, decisions []domain.Decision,
) (map[string][]domain.DeliveryStatus, error) {
	statuses := map[string][]domain.DeliveryStatus{}
	routed := map[string][]domain.Decision{}
	for _, decision := range decisions {
		existing := user.Existing(decision.Destinations)
		for _, id := range existing {
			routed[id] = append(routed[id], decision)
		}
		if decision.Verdict == domain.Deliver && len(existing) == 0 {
			statuses[decision.Alert] = []domain.DeliveryStatus{noDestination(decision)}
		}
	}
	for _, to := range user.Destinations {
		if len(routed[to.ID]) == 0 {
			continue
		}
		at, deliveries, err := s.lookUp(ctx, user, to, routed[to.ID])
		if err != nil {
			return nil, fmt.Errorf("reading the deliveries to destination %s: %w", to.ID, err)
		}
		for _, d := range deliveries {
			statuses[d.Alert] = append(statuses[d.Alert], at.statusOf(d))
		}
	}
	return statuses, nil
}

func noDestination(decision domain.Decision) domain.DeliveryStatus {
	status := domain.DeliveryStatus{State: domain.NoDestination, Text: "Not sent: there was no destination for it."}
	if len(decision.Destinations) > 0 {
		status.Text = "Its destination has since been removed."
	}
	return status
}

// observe returns an outbox as its next worker will find it.
func (s *Step) observe(ctx context.Context, user domain.User, to domain.Destination) (situation, error) {
	boxes, err := s.Store.Outboxes(ctx, refOf(user, to))
	box := boxes[refOf(user, to)]
	if box.Request.Resume {
		resume(&box.Progress, s.Now())
	}
	at := situation{now: s.Now(), settings: user.Settings, to: to, state: box.Progress, unread: box.MayHavePending()}
	return at, err
}

// lookUp returns the delivery of each decision that was routed to a destination, where anything is known of it.
func (s *Step) lookUp(
	ctx context.Context, user domain.User, to domain.Destination, decisions []domain.Decision,
) (situation, []domain.Delivery, error) {
	at, err := s.observe(ctx, user, to)
	if err != nil {
		return at, nil, err
	}
	// The records of older alerts have expired, and looking for them would read every bundle in vain.
	oldest := domain.FirstAlertID(at.now.Add(-store.DeliveriesFor))
	var alerts []string
	for _, decision := range decisions {
		alerts = append(alerts, decision.Alert)
	}
	// A row is finished before it is removed, so reading in this order misses none that is just being sent.
	var pending map[string]domain.Delivery
	if at.unread {
		pending, err = s.Store.PendingOf(ctx, refOf(user, to), alerts)
		if err != nil {
			return at, nil, err
		}
	}
	recent := those(alerts, func(alert string) bool { return alert >= oldest })
	finished, err := s.Store.Finished(ctx, refOf(user, to), recent, at.state.LastBundled)
	if err != nil {
		return at, nil, err
	}

	var deliveries []domain.Delivery
	for _, decision := range decisions {
		d, known := standing(pending[decision.Alert], finished[decision.Alert])
		if !known {
			d = at.unrecorded(decision)
		}
		if known || decision.Alert >= oldest || covers(at.state, d) {
			deliveries = append(deliveries, d)
		}
	}
	return at, deliveries, nil
}

// standing picks between an alert's pending and finished deliveries, either of which may be zero.
func standing(pending, finished domain.Delivery) (d domain.Delivery, known bool) {
	if finished.State != "" && !pending.Again {
		return finished, true
	}
	return pending, pending.State != ""
}

// unrecorded returns the delivery of a decision that has no row: it waits for a digest, or is in a job.
func (s *situation) unrecorded(decision domain.Decision) domain.Delivery {
	d := newDelivery(decision, s.to, domain.Arrival(decision.Alert))
	if d.Timing == domain.Instant && waitsFor(s.state, domain.Daily, s.to, decision) {
		d.Timing = domain.Daily
		d.Capped = true
	}
	return d
}

// Health says how a destination is doing.
type Health struct {
	// Proven is set once a message has got through.
	Proven  bool
	Trouble domain.Trouble
}

// HealthOf returns a destination's health, with the requests that no worker has yet seen to.
func HealthOf(box domain.Outbox) Health {
	health := Health{Proven: !box.Progress.Worked.IsZero() || box.Request.Tested, Trouble: box.Progress.Trouble}
	if box.Request.Resume {
		health.Trouble = domain.Trouble{}
	}
	return health
}
