package ingest

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/inbound"
	"feedme/shared/store"
)

// Push accepts alerts into an inbox, and returns how many were new. Once it returns, each of them
// will be decided for each subscriber.
func (s *Step) Push(ctx context.Context, inbox domain.Source, pushed []inbound.Pushed) (int, error) {
	team, err := s.Store.Team(ctx, inbox.Team)
	if err != nil {
		return 0, err
	}
	followers, err := s.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return 0, err
	}
	now, seed, keys := s.Now(), domain.RandomID(16), map[string]bool{}
	var distinct []inbound.Pushed
	for i, alert := range pushed {
		if alert.Key == "" || !keys[alert.Key] {
			keys[alert.Key] = true
			alert.ID, alert.Source, alert.SourceTitle = domain.AlertID(now, i, seed), inbox.ID, inbox.Title
			alert.Pushed = true
			distinct = append(distinct, alert)
		}
	}

	accepted := 0
	for part := range slices.Chunk(distinct, store.MaxPushKeys) {
		err = store.Retry(ctx, store.MaxTries, func() error {
			alerts, keys, err := s.unseen(ctx, inbox, part)
			if err != nil || len(alerts) == 0 {
				return err
			}
			// Alerts go first. If the commit never happens, nothing refers to them and they expire.
			if err := s.Store.SaveAlerts(ctx, team, alerts); err != nil {
				return err
			}
			batch := domain.Batch{Team: team.ID, Source: inbox.ID, Alerts: alertIDs(alerts), Users: domain.Subscribers(followers)}
			err = s.Jobs.Commit(ctx, []domain.Job{{Batch: &batch}}, func(filed []domain.Job) error {
				return s.Store.CommitPush(ctx, team.ID, inbox.ID, keys, filed[0])
			})
			if err == nil {
				accepted += len(alerts)
			}
			return err
		})
		if err != nil {
			break
		}
	}
	return accepted, err
}

// unseen returns the alerts whose keys are new to the inbox, and those keys.
func (s *Step) unseen(ctx context.Context, inbox domain.Source, pushed []inbound.Pushed) (alerts []domain.Alert, keys []string, err error) {
	for _, alert := range pushed {
		if alert.Key != "" {
			keys = append(keys, alert.Key)
		}
	}
	seen, err := s.Store.Pushed(ctx, inbox.Team, inbox.ID, keys)
	for _, alert := range pushed {
		if !seen[alert.Key] {
			alerts = append(alerts, alert.Alert)
		}
	}
	return alerts, slices.DeleteFunc(keys, func(key string) bool { return seen[key] }), err
}

func alertIDs(alerts []domain.Alert) []string {
	ids := make([]string, len(alerts))
	for i, alert := range alerts {
		ids[i] = alert.ID
	}
	return ids
}
