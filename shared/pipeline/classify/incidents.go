package classify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/statuspage"
	"feedme/shared/store"
)

// The filter judges a status feed's incident when it opens. Its resolution or reopening then goes wherever that
// went, since whoever was told of an outage must hear of its end.

// loadPrecedents fills in r.precedents.
func (r *run) loadPrecedents(ctx context.Context) error {
	r.precedents = map[store.DecisionRef]domain.Decision{}
	if err := r.addIncidentPrecedents(ctx); err != nil {
		return err
	}
	return r.addResolvedPrecedents(ctx)
}

// addIncidentPrecedents reads the decisions on the previous alerts of a status feed's incidents. A precedent is empty
// if the previous alert is not decided yet.
func (r *run) addIncidentPrecedents(ctx context.Context) error {
	var refs []store.DecisionRef
	for _, alert := range r.alerts {
		if alert.Follows == "" {
			continue
		}
		for _, s := range r.subscribers {
			refs = append(refs, store.DecisionRef{User: s.user.ID, Alert: alert.Follows})
		}
	}
	if len(refs) == 0 {
		return nil
	}
	earlier, err := r.step.Store.DecisionsOf(ctx, r.team.ID, refs)
	if err != nil {
		return fmt.Errorf("reading the earlier decisions on incidents: %w", err)
	}
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			r.precedents[refOf(alert, s)] = earlier[store.DecisionRef{User: s.user.ID, Alert: alert.Follows}]
		}
	}
	return nil
}

// heldByFilter reports whether the filter held an incident, whose later news is then held too. A hold by a rule or a
// mute does not count, because those are applied to each alert anew.
func heldByFilter(precedent domain.Decision) bool {
	return precedent.HeldByModel() || precedent.Verdict == domain.Hold && precedent.Reason.By == domain.ByIncident
}

// followRoute sends an alert where and when its precedent went, and also where a rule of its own sends it.
func followRoute(d, precedent domain.Decision, user domain.User) domain.Decision {
	d.Priority = cmp.Or(d.Priority, precedent.Priority)
	followed := user.Existing(precedent.Destinations)
	if d.Reason.By == domain.ByIncident {
		d.Timing = precedent.Timing
		if len(followed) > 0 {
			d.Destinations = nil
		}
	}
	for _, id := range followed {
		if !slices.Contains(d.Destinations, id) {
			d.Destinations = append(d.Destinations, id)
		}
	}
	return d
}

// isOutdatedIncident reports whether an alert tells of an alarm or an incident whose state has changed since.
// A second look must not send it, or it would be the last word.
func (r *run) isOutdatedIncident(ctx context.Context, alert domain.Alert) (bool, error) {
	if alarm := alert.Alarm(); alarm != "" && alert.Pushed {
		inbox := domain.Source{Team: r.team.ID, ID: alert.Source}
		histories, err := r.step.Store.AlarmHistories(ctx, inbox, []string{alarm})
		if err != nil {
			return false, fmt.Errorf("reading the latest state of an alarm of inbox %s: %w", alert.Source, err)
		}
		return histories.ByAlarm[alarm].Latest > alert.ID, nil
	}
	if _, isIncident := statuspage.OfEntry(alert); !isIncident || alert.Pushed {
		return false, nil
	}
	listed, err := r.step.Store.Window(ctx, r.team.ID, alert.Source)
	if err != nil {
		return false, fmt.Errorf("reading what feed %s lists: %w", alert.Source, err)
	}
	return !slices.ContainsFunc(listed, func(mark domain.Mark) bool { return mark.Alert == alert.ID }), nil
}
