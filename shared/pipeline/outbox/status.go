package outbox

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// Statuses returns, by alert, what became of each kept alert among some of a user's decisions, at each
// destination that it was routed to. It says nothing of a delivery that finished over 30 days ago.
// Of a held alert it says which check-ins have shown it.
// Its cost is a few reads for each destination, however many the decisions are.
func (s *Step) Statuses(
	ctx context.Context, user domain.User, decisions []domain.Decision,
) (map[string][]domain.DeliveryStatus, error) {
	statuses := map[string][]domain.DeliveryStatus{}
	if err := s.addRemoved(ctx, user, decisions, statuses); err != nil {
		return nil, err
	}
	for _, decision := range decisions {
		hasStatus := len(statuses[decision.Alert]) > 0 || len(user.Existing(decision.Destinations)) > 0
		if decision.Verdict == domain.Deliver && !hasStatus {
			statuses[decision.Alert] = []domain.DeliveryStatus{noDestination(decision)}
		}
	}
	err := s.eachDelivery(ctx, user, decisions, func(at *situation, d domain.Delivery) {
		statuses[d.Alert] = append(statuses[d.Alert], at.statusOf(d))
	})
	if err != nil {
		return nil, err
	}
	return statuses, s.addCheckIns(ctx, user, decisions, statuses)
}

func noDestination(decision domain.Decision) domain.DeliveryStatus {
	if len(decision.Destinations) > 0 {
		return domain.DeliveryStatus{State: domain.StageRemoved, Text: "Its destination has since been removed."}
	}
	return domain.DeliveryStatus{State: domain.NoDestination, Text: "Not sent: there was no destination for it."}
}

// ServedBy returns, by alert, the destinations that each kept alert among some of a user's decisions has reached,
// or will reach no later than a new alert with some timing could. There, a new copy of it would add nothing.
func (s *Step) ServedBy(
	ctx context.Context, user domain.User, decisions []domain.Decision, timing domain.Timing,
) (map[string][]string, error) {
	served := map[string][]string{}
	err := s.eachDelivery(ctx, user, decisions, func(at *situation, d domain.Delivery) {
		// Whether the cap would keep the new alert back is not known yet, so it is scheduled as if alone.
		idle := situation{now: at.now, settings: at.settings, to: at.to}
		newDue := idle.schedule(newDelivery(domain.Decision{Timing: timing}, at.to, at.now)).due
		if d.State == domain.Sent || d.State == domain.Pending && !at.schedule(d).due.After(newDue) {
			served[d.Alert] = append(served[d.Alert], at.to.ID)
		}
	})
	return served, err
}

// eachDelivery visits what is known of the deliveries of some decisions, destination by destination.
func (s *Step) eachDelivery(
	ctx context.Context, user domain.User, decisions []domain.Decision, visit func(*situation, domain.Delivery),
) error {
	for _, to := range user.Destinations {
		routed := those(decisions, func(d domain.Decision) bool { return slices.Contains(d.Destinations, to.ID) })
		if len(routed) == 0 {
			continue
		}
		at, deliveries, err := s.lookUp(ctx, user, to, routed)
		if err != nil {
			return fmt.Errorf("reading the deliveries to destination %s: %w", to.ID, err)
		}
		for _, d := range deliveries {
			visit(&at, d)
		}
	}
	return nil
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
		d, known := pendingOrFinished(pending[decision.Alert], finished[decision.Alert])
		if !known {
			d = at.unrecorded(decision)
		}
		if known || decision.Alert >= oldest || inNextDigest(at.state, d) {
			deliveries = append(deliveries, d)
		}
	}
	return at, deliveries, nil
}

// pendingOrFinished picks between an alert's pending and finished deliveries, either of which may be zero.
func pendingOrFinished(pending, finished domain.Delivery) (d domain.Delivery, known bool) {
	if settles(finished, pending) {
		return finished, true
	}
	return pending, pending.State != ""
}
