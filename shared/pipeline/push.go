package pipeline

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/inbound"
	"feedme/shared/store"
)

// Push accepts alerts into an inbox, and returns how many were new. Once it returns, each of them
// will be decided for each subscriber.
func (p *Pipeline) Push(ctx context.Context, inbox domain.Source, pushed []inbound.Pushed) (int, error) {
	team, err := p.Store.Team(ctx, inbox.Team)
	if err != nil {
		return 0, err
	}
	followers, err := p.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return 0, err
	}
	now, seed, keys := p.Now(), domain.RandomID(16), map[string]bool{}
	var distinct []inbound.Pushed
	for i, alert := range pushed {
		if alert.Key == "" || !keys[alert.Key] {
			keys[alert.Key] = true
			alert.ID, alert.Source, alert.SourceTitle = domain.AlertID(now, i, seed), inbox.ID, inbox.Title
			distinct = append(distinct, alert)
		}
	}

	var jobs []domain.Job
	accepted := 0
	for part := range slices.Chunk(distinct, store.MaxPushKeys) {
		err = store.Retry(ctx, store.Patiently, func() error {
			alerts, keys, err := p.unseen(ctx, inbox, part)
			if err != nil || len(alerts) == 0 {
				return err
			}
			// Alerts go first. If the commit never happens, nothing refers to them and they expire.
			if err := p.Store.SaveAlerts(ctx, team, alerts); err != nil {
				return err
			}
			job := p.Filed(domain.Job{Batch: &domain.Batch{Team: team.ID, Source: inbox.ID, Alerts: alertIDs(alerts), Users: userIDs(followers)}})
			if err := p.Store.CommitPush(ctx, team.ID, inbox.ID, keys, job); err != nil {
				return err
			}
			jobs, accepted = append(jobs, job), accepted+len(alerts)
			return nil
		})
		if err != nil {
			break
		}
	}
	p.SendFiled(ctx, jobs...)
	return accepted, err
}

// unseen returns the alerts whose keys are new to the inbox, and those keys.
func (p *Pipeline) unseen(ctx context.Context, inbox domain.Source, pushed []inbound.Pushed) (alerts []domain.Alert, keys []string, err error) {
	for _, alert := range pushed {
		if alert.Key != "" {
			keys = append(keys, alert.Key)
		}
	}
	seen, err := p.Store.Pushed(ctx, inbox.Team, inbox.ID, keys)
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

func userIDs(subs []domain.Subscription) []string {
	ids := make([]string, len(subs))
	for i, sub := range subs {
		ids[i] = sub.User
	}
	return ids
}
