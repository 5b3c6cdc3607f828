package classify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
	"feedme/shared/store/table"
)

// maxRescored bounds the alerts that one call of Rescore reads and scores.
const maxRescored = 1000

// Rescore returns, by alert, what the filter now makes of some of a user's decisions, which come oldest first.
// A decision that is missing from the result keeps its old score. No stored decision is changed.
//
// Each fit of the user's model scores their latest alerts again, so most of these scores cost nothing. Of the other
// alerts, only those that were decided before the filter could rank at all are worth reading again.
func (s *Step) Rescore(ctx context.Context, user domain.User, decisions []domain.Decision) (map[string]float32, error) {
	learning, err := s.Store.Learning(ctx, user.Team, tally.Totals, table.Eventual)
	if err != nil {
		return nil, fmt.Errorf("reading the versions of the models: %w", err)
	}
	models, err := s.Models.users(ctx, s.Store, user.Team, learning.Fits, []string{user.ID})
	if err != nil {
		return nil, fmt.Errorf("reading the model of user %s: %w", user.ID, err)
	}
	fitted := models[user.ID]

	scores := map[string]float32{}
	var unranked []domain.Decision
	for _, d := range decisions {
		if score, known := fitted.Rescored[d.Alert]; known {
			scores[d.Alert] = score
		} else if fitted.Ranks && d.Assessment != nil && !d.Assessment.Ranked {
			unranked = append(unranked, d)
		}
	}
	bySource := map[string][]string{}
	for _, d := range unranked[max(0, len(unranked)-maxRescored):] {
		bySource[d.Source] = append(bySource[d.Source], d.Alert)
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		// They are scored as backlog is, which decides nothing.
		batch := domain.Batch{Team: user.Team, Source: source, Alerts: bySource[source], Users: []string{user.ID}}
		batch.Backlog = true
		r := &run{step: s, batch: batch}
		if err := r.score(ctx, scores); err != nil {
			return scores, fmt.Errorf("scoring %d alerts of source %s again: %w", len(batch.Alerts), source, err)
		}
	}
	return scores, nil
}

// score adds the scores of a batch's alerts for its one user, unless they have left its source.
func (r *run) score(ctx context.Context, scores map[string]float32) error {
	if err := r.load(ctx); err != nil || len(r.subscribers) == 0 {
		return err
	}
	m, err := r.loadModel(ctx)
	if err != nil {
		return err
	}
	for _, alert := range r.alerts {
		outcome, err := m.ask(alert, r.subscribers[0])
		if err != nil {
			return err
		}
		scores[alert.ID] = outcome.Assessment.Score
	}
	return nil
}
