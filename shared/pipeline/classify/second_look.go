package classify

import (
	"context"
	"fmt"

	"feedme/shared/domain"
)

// reconsiderAll is decideAll for a second look: a teammate has liked an alert that the model held.
func (r *run) reconsiderAll(ctx context.Context) (delivered, made []domain.Decision, err error) {
	m, err := r.loadModel(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("loading the model: %w", err)
	}
	m.readings, err = r.step.Store.Readings(ctx, r.team.ID, r.batch.Alerts)
	if err != nil {
		return nil, nil, fmt.Errorf("reading what the filter first made of the alerts: %w", err)
	}
	if err := r.findStories(ctx, m); err != nil {
		return nil, nil, fmt.Errorf("looking for stories: %w", err)
	}
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			d, changed, err := r.reconsider(ctx, m, alert, s)
			if err != nil {
				return nil, nil, fmt.Errorf("taking a second look for user %s: %w", s.user.ID, err)
			}
			if d.Verdict == domain.Deliver {
				delivered = append(delivered, d)
			}
			if d.Verdict == domain.Deliver && alert.ReaderEntry != 0 {
				if err := r.step.Reader.Recheck(ctx, r.team.ID, s.user.ID, alert.ReaderEntry); err != nil {
					return nil, nil, err
				}
			}
			if changed {
				made = append(made, d)
			}
		}
	}
	return delivered, made, nil
}

// reconsider returns the decision in force after a second look, and whether this one changed it.
func (r *run) reconsider(ctx context.Context, m *model, alert domain.Alert, s subscriber) (domain.Decision, bool, error) {
	decisions, err := r.step.Store.DecisionsByID(ctx, s.user, []string{alert.ID})
	if err != nil {
		return domain.Decision{}, false, err
	}
	held := decisions[alert.ID]
	if !held.HeldByModel() {
		return held, false, nil
	}
	ratings, err := r.step.Store.RatingsByID(ctx, s.user, []string{alert.ID})
	if err != nil {
		return domain.Decision{}, false, err
	}
	if ratings[alert.ID].Thumb != domain.Withdrawn { // the user has found it already
		return held, false, nil
	}
	if outdated, err := r.isOutdatedIncident(ctx, alert); outdated || err != nil {
		return held, false, err
	}

	// The user's present rules, mute and duplicates come first, as for a new alert.
	again := held
	verdict, reason, settled := r.settle(alert, s)
	if !settled {
		outcome, err := m.ask(alert, s)
		if err != nil {
			return held, false, nil // the hold was sound when it was made, so it stands
		}
		verdict = outcome.Verdict
		reason = outcome.Reason
		again.Assessment = &outcome.Assessment
	}
	if verdict != domain.Deliver {
		return held, false, nil
	}
	again.Verdict = verdict
	again.Reason = reason
	return r.step.Store.Overturn(ctx, r.team, r.fold(r.route(again, alert, s)))
}
