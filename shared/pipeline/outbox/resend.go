package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/store"
)

// Resend sends an alert that was on its way to a destination again, at once, whatever became of it.
// It also ends any pause. If the destination has since heard of a later state of the same alarm, that state
// is sent instead.
func (s *Step) Resend(ctx context.Context, user domain.User, to domain.Destination, id string) error {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil {
		return err
	}
	earlier, err := s.earlierDelivery(ctx, user, to, decision)
	if err != nil {
		return err
	}
	if !slices.Contains(decision.Destinations, to.ID) && !earlier.Again {
		return domain.ErrNotFound.Errorf("there is no such delivery; check the id")
	}
	if alarm := alert.Alarm(); alarm != "" {
		latest, err := s.Store.LatestStates(ctx, refOf(user, to), []string{alarm})
		if err != nil {
			return fmt.Errorf("reading the latest state of the alarm of alert %s: %w", id, err)
		}
		if latest[alarm] > id {
			return s.Resend(ctx, user, to, latest[alarm])
		}
	}
	return s.requeue(ctx, refOf(user, to), again(alert, decision, to, earlier.Attempts, s.Now()))
}

// Forward sends any alert of the user's history to a destination at once, whatever its verdict and its route.
// From then on it is an alert that was kept and routed there, both in the history and for finding duplicates.
func (s *Step) Forward(ctx context.Context, user domain.User, to domain.Destination, id string) error {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil {
		return err
	}
	team, err := s.Store.Team(ctx, user.Team)
	if err != nil {
		return fmt.Errorf("reading team %s: %w", user.Team, err)
	}
	// The delivery goes first, so that the history never shows an alert on its way that is not.
	if err := s.requeue(ctx, refOf(user, to), again(alert, decision, to, nil, s.Now())); err != nil {
		return err
	}
	ref := store.DecisionRef{User: user.ID, Alert: id}
	if err := s.Store.AmendDecision(ctx, team, ref, func(d *domain.Decision) { keepByHand(d, to) }); err != nil {
		return fmt.Errorf("adding a destination to the decision on alert %s: %w", id, err)
	}
	// Backlog is not in the index yet.
	alertsByKey := map[string][]string{}
	for _, key := range duplicate.Keys(alert) {
		alertsByKey[key] = []string{id}
	}
	if _, err := s.Store.IndexCopies(ctx, team.ID, alert.Source, alertsByKey, false); err != nil {
		return fmt.Errorf("indexing alert %s: %w", id, err)
	}
	return nil
}

// keepByHand makes a decision deliver its alert to a destination.
func keepByHand(d *domain.Decision, to domain.Destination) {
	if d.Verdict != domain.Deliver {
		d.Verdict = domain.Deliver
		d.Reason = domain.Reason{By: domain.ByHand, Text: "You had it sent."}
		d.Timing = domain.Urgent
	}
	if !slices.Contains(d.Destinations, to.ID) {
		d.Destinations = append(d.Destinations, to.ID)
	}
}

// earlierDelivery returns what is known of a decision's delivery to a destination, or the zero Delivery.
func (s *Step) earlierDelivery(
	ctx context.Context, user domain.User, to domain.Destination, decision domain.Decision,
) (domain.Delivery, error) {
	_, found, err := s.lookUp(ctx, user, to, []domain.Decision{decision})
	if err != nil {
		return domain.Delivery{}, fmt.Errorf("reading the delivery of alert %s: %w", decision.Alert, err)
	}
	if len(found) == 0 {
		return domain.Delivery{}, nil
	}
	return found[0], nil
}

// again returns a delivery that the user has asked for. It waits for nothing, and keeps the attempts made so far.
func again(
	alert domain.Alert, decision domain.Decision, to domain.Destination, attempts []domain.Attempt, now time.Time,
) domain.Delivery {
	d := newDelivery(decision, to, now)
	d.Timing = domain.Urgent
	d.Again = true
	d.Attempts = attempts
	// Only the decisions that kept their alerts have these, and only since format 3.
	d.Alarm = alert.Alarm()
	d.Resolved = alert.Resolved
	return d
}

func (s *Step) requeue(ctx context.Context, ref domain.OutboxRef, d domain.Delivery) error {
	wake := domain.Wake{OutboxRef: ref, Request: domain.Request{Resume: true}}
	return s.Jobs.Commit(ctx, []domain.Job{{Wake: &wake}}, func(filed []domain.Job) error {
		return s.Store.Requeue(ctx, ref, d, filed[0])
	})
}

const (
	// beforeAnyAlert sorts ahead of every alert's id.
	beforeAnyAlert = "0"
	// finishedPerRead is how many finished deliveries are searched at a time for those that were given up.
	finishedPerRead = 1000
)

// requeueGivenUp gives new pending rows to the given-up deliveries among the next page of finished ones.
func (w *worker) requeueGivenUp(ctx context.Context) error {
	span := store.Span{After: w.state.ResendAfter, Limit: finishedPerRead}
	page, err := w.step.Store.Deliveries(ctx, w.wake.OutboxRef, span)
	if err != nil {
		return fmt.Errorf("reading the finished deliveries: %w", err)
	}
	givenUp := those(page, func(d domain.Delivery) bool { return d.State == domain.Failed })
	decisions, err := w.step.Store.DecisionsByID(ctx, w.user, alertsOf(givenUp))
	if err != nil {
		return fmt.Errorf("reading %d decisions: %w", len(givenUp), err)
	}
	alerts, err := w.step.Store.Alerts(ctx, w.user.Team, alertsOf(givenUp))
	if err != nil {
		return fmt.Errorf("reading %d alerts: %w", len(givenUp), err)
	}
	var requeued []domain.Delivery
	for _, earlier := range givenUp {
		alert, kept := alerts[earlier.Alert]
		if decision, decided := decisions[earlier.Alert]; kept && decided {
			requeued = append(requeued, again(alert, decision, w.to, earlier.Attempts, w.step.Now()))
		}
	}
	if err := w.step.Store.AddPending(ctx, w.wake.OutboxRef, requeued); err != nil {
		return fmt.Errorf("queueing %d deliveries again: %w", len(requeued), err)
	}

	w.state.ResendAfter = ""
	if len(page) == finishedPerRead {
		w.state.ResendAfter = page[len(page)-1].Alert
	}
	if len(requeued) > 0 { // they are read like any other rows
		w.worklist.unread = true
		w.worklist.readTo = ""
	}
	return nil
}
