package train

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// secondLookFor is how long after its arrival a held alert can still be worth an interruption.
const secondLookFor = 24 * time.Hour

// askSecondLook has an alert that a user liked scored again for the teammates from whom the model held it.
func (s *Step) askSecondLook(ctx context.Context, team, user, alertID string) error {
	if s.Now().Sub(domain.Arrival(alertID)) > secondLookFor {
		return nil
	}
	alerts, err := s.Store.Alerts(ctx, team, []string{alertID})
	if err != nil {
		return err
	}
	alert, kept := alerts[alertID]
	if !kept {
		return nil
	}
	followers, err := s.Store.Followers(ctx, team, alert.Source)
	if err != nil {
		return err
	}
	refs := make([]store.DecisionRef, len(followers))
	for i, sub := range followers {
		refs[i] = store.DecisionRef{User: sub.User, Alert: alertID}
	}
	decisions, err := s.Store.DecisionsOf(ctx, team, refs)
	if err != nil {
		return err
	}
	held := slices.DeleteFunc(domain.Subscribers(followers), func(id string) bool {
		return id == user || !decisions[store.DecisionRef{User: id, Alert: alertID}].HeldByModel()
	})
	var jobs []domain.Job
	for users := range slices.Chunk(held, domain.MaxBatchDecisions/2) { // each may change two of the day's counts
		batch := domain.Batch{
			Team:       team,
			Source:     alert.Source,
			Alerts:     []string{alertID},
			Users:      users,
			SecondLook: true,
		}
		jobs = append(jobs, domain.Job{Batch: &batch})
	}
	return s.Jobs.Submit(ctx, jobs...)
}
