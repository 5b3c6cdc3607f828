package outbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// The last word about an alarm is its latest state. Three rules keep it so, at every kind of destination:
//
//   - Of an alarm's pending states only the earliest may go, so they arrive in order.
//   - A state that would hold up a later one, or share a list with it, is superseded: it is left out, and the
//     history says so.
//   - Before a state is sent, the table notes it as the alarm's latest. Any earlier one that turns up afterwards,
//     from a late job, a digest or a request to send it again, is superseded too.

// statesByAlarm returns the deliveries of each alarm, the earliest first.
func statesByAlarm(deliveries []domain.Delivery) map[string][]domain.Delivery {
	states := map[string][]domain.Delivery{}
	for _, d := range deliveries {
		if d.Alarm != "" {
			states[d.Alarm] = append(states[d.Alarm], d)
		}
	}
	for _, ofOne := range states {
		slices.SortFunc(ofOne, func(a, b domain.Delivery) int { return strings.Compare(a.Alert, b.Alert) })
	}
	return states
}

// inTurn returns the pending deliveries, except those that wait behind an earlier state of their alarm.
func (s *situation) inTurn() []domain.Delivery {
	states := statesByAlarm(s.pending)
	if len(states) == 0 {
		return s.pending
	}
	return those(s.pending, func(d domain.Delivery) bool { return d.Alarm == "" || states[d.Alarm][0].Alert == d.Alert })
}

// superseded returns the pending states that a later one has overtaken, or that would hold a later one up.
func (s *situation) superseded() []domain.Delivery {
	leftOutBefore := map[string]string{}
	maps.Copy(leftOutBefore, s.latest)
	for alarm, states := range statesByAlarm(s.pending) {
		last := states[len(states)-1]
		holdsUpLast := func(earlier domain.Delivery) bool { return s.holdsUp(earlier, last) }
		if slices.ContainsFunc(states[:len(states)-1], holdsUpLast) {
			leftOutBefore[alarm] = max(leftOutBefore[alarm], last.Alert)
		}
	}
	return statesBefore(s.pending, leftOutBefore)
}

// holdsUp reports whether waiting behind an earlier state would delay an alarm's last state.
func (s *situation) holdsUp(earlier, last domain.Delivery) bool {
	outranked := last.Critical && !earlier.Critical || isUrgent(last) && !isUrgent(earlier)
	return earlier.Tries > 0 || s.to.Calm && outranked || s.schedule(earlier).at.After(s.schedule(last).at)
}

// outdatedIn returns the pending states that a roll-up must leave out: all but the latest, of each alarm that it has.
func (s *situation) outdatedIn(rollUp []domain.Delivery) []domain.Delivery {
	listed := latestStates(rollUp)
	latest := latestStates(s.pending)
	maps.DeleteFunc(latest, func(alarm, _ string) bool { return listed[alarm] == "" })
	return statesBefore(s.pending, latest)
}

// latestStates returns the latest alert of each alarm among some deliveries.
func latestStates(deliveries []domain.Delivery) map[string]string {
	latest := map[string]string{}
	for _, d := range deliveries {
		if d.Alarm != "" {
			latest[d.Alarm] = max(latest[d.Alarm], d.Alert)
		}
	}
	return latest
}

// statesBefore returns the deliveries that are earlier than the alert given for their alarm.
func statesBefore(deliveries []domain.Delivery, latest map[string]string) []domain.Delivery {
	return those(deliveries, func(d domain.Delivery) bool { return d.Alert < latest[d.Alarm] })
}

// readLatestStates learns which state was last sent of each alarm among some deliveries.
func (w *worker) readLatestStates(ctx context.Context, deliveries []domain.Delivery) error {
	alarms := slices.Sorted(maps.Keys(latestStates(deliveries)))
	if len(alarms) == 0 {
		return nil
	}
	stored, err := w.step.Store.LatestStates(ctx, w.wake.OutboxRef, alarms)
	if err != nil {
		return fmt.Errorf("reading the latest states of %d alarms: %w", len(alarms), err)
	}
	maps.Copy(w.latest, stored)
	return nil
}

// noteLatestStates stores the states that are about to be sent as their alarms' latest. It comes before the send,
// because a message may arrive although its answer is lost.
func (w *worker) noteLatestStates(ctx context.Context, due []domain.Delivery) error {
	news := latestStates(due)
	maps.DeleteFunc(news, func(alarm, alert string) bool { return alert <= w.latest[alarm] })
	if err := w.step.Store.SaveLatestStates(ctx, w.wake.OutboxRef, news); err != nil {
		return fmt.Errorf("noting the latest states of %d alarms: %w", len(news), err)
	}
	maps.Copy(w.latest, news)
	return nil
}

// supersede finishes deliveries without sending them.
func (w *worker) supersede(ctx context.Context, outdated []domain.Delivery) error {
	// One that the user asked to have again may have been sent before, which the history must go on saying.
	repeats := those(outdated, func(d domain.Delivery) bool { return d.Again })
	finished, err := w.step.Store.Finished(ctx, w.wake.OutboxRef, alertsOf(repeats), w.state.LastBundled)
	if err != nil {
		return fmt.Errorf("reading the finished deliveries: %w", err)
	}
	unsent := those(outdated, func(d domain.Delivery) bool { return finished[d.Alert].State != domain.Sent })
	for i := range unsent {
		unsent[i].State = domain.Superseded
	}
	w.step.Count("deliveries", "superseded", len(unsent))
	if err := w.step.Store.SaveDeliveries(ctx, w.wake.OutboxRef, unsent); err != nil {
		return fmt.Errorf("recording %d superseded deliveries: %w", len(unsent), err)
	}
	return w.forget(ctx, outdated)
}

// withoutOutdated supersedes those of a digest's alerts that are not their alarms' latest states, and returns the rest.
func (w *worker) withoutOutdated(ctx context.Context, kept []domain.Delivery) ([]domain.Delivery, error) {
	if err := w.readLatestStates(ctx, kept); err != nil {
		return nil, err
	}
	if err := w.noteLatestStates(ctx, kept); err != nil {
		return nil, err
	}
	current := those(kept, func(d domain.Delivery) bool { return d.Alert >= w.latest[d.Alarm] })
	return current, w.supersede(ctx, statesBefore(kept, w.latest))
}

// dropOutdatedItems keeps out of a digest's message the states that a later one has overtaken. That happens to
// held alerts, and to those that wait for a digest's second message. The digest's page still has them.
func (w *worker) dropOutdatedItems(ctx context.Context, items map[string]notify.Item) error {
	var states []domain.Delivery
	for id, item := range items {
		states = append(states, domain.Delivery{Alert: id, Alarm: item.Alert.Alarm()})
	}
	if err := w.readLatestStates(ctx, states); err != nil {
		return err
	}
	for _, outdated := range statesBefore(states, w.latest) {
		delete(items, outdated.Alert)
	}
	return nil
}
