package classify

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// reconsiderAll is decideAll for a second look.
func (r *round) reconsiderAll(ctx context.Context) (standing, made []domain.Decision, err error) {
	m, err := r.loadModel(ctx)
	if err != nil {
		return nil, nil, err
	}
	if m.readings, err = r.Store.Readings(ctx, r.team.ID, r.batch.Alerts); err != nil {
		return nil, nil, err
	}
	for _, alert := range r.alerts {
		m.turnTo(alert)
		for _, s := range r.subscribers {
			d, changed, err := r.reconsider(ctx, m, alert, s)
			if err != nil {
				return nil, nil, err
			}
			if d.Reason.By == domain.BySecondLook {
				standing = append(standing, d)
			}
			if changed {
				made = append(made, d)
			}
		}
	}
	return standing, made, nil
}

// reconsider returns the decision that stands after a second look, and whether this one changed it.
func (r *round) reconsider(ctx context.Context, m *model, alert domain.Alert, s subscriber) (domain.Decision, bool, error) {
	decisions, err := r.Store.DecisionsByID(ctx, s.User, []string{alert.ID})
	d := decisions[alert.ID]
	_, duplicate := r.firsts[store.DecisionRef{User: s.ID, Alert: alert.ID}]
	if err != nil || !d.HeldByModel() || duplicate || r.Now().Before(s.sub.MutedUntil) {
		return d, false, err
	}
	// A user who has rated the alert has found it already.
	rated, err := r.Store.RatingsByID(ctx, s.User, []string{alert.ID})
	if err != nil || rated[alert.ID].Thumb != domain.Withdrawn {
		return d, false, err
	}
	outcome, err := m.ask(s)
	if err != nil || outcome.Verdict != domain.Deliver {
		return d, false, nil // the hold was sound when it was made, so it stands
	}
	d.Verdict, d.Reason, d.Assessment = outcome.Verdict, outcome.Reason, &outcome.Assessment
	return r.Store.Overturn(ctx, r.team, r.routed(d, alert, s, nil))
}
