package classify

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
)

// load reads the batch's team, alerts and subscribers. Whatever is gone since it was accepted is left out.
func (r *run) load(ctx context.Context) error {
	team, err := r.step.Store.Team(ctx, r.batch.Team)
	if errors.Is(err, domain.ErrNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading the team: %w", err)
	}
	r.team = team
	if err := r.loadAlerts(ctx); err != nil {
		return err
	}
	return r.loadSubscribers(ctx)
}

func (r *run) loadAlerts(ctx context.Context) error {
	alerts, err := r.step.Store.Alerts(ctx, r.team.ID, r.batch.Alerts)
	if err != nil {
		return fmt.Errorf("reading the alerts: %w", err)
	}
	r.alerts = make([]domain.Alert, 0, len(alerts))
	for _, id := range r.batch.Alerts {
		if alert, ok := alerts[id]; ok {
			r.alerts = append(r.alerts, alert)
			delete(alerts, id) // a feed may list an entry twice
		}
	}
	return nil
}

func (r *run) loadSubscribers(ctx context.Context) error {
	users, err := r.step.Store.UsersByID(ctx, r.team.ID, r.batch.Users)
	if err != nil {
		return fmt.Errorf("reading the users: %w", err)
	}
	subs, err := r.subscriptions(ctx, users)
	if err != nil {
		return fmt.Errorf("reading the subscriptions: %w", err)
	}
	for _, sub := range subs {
		if user, ok := users[sub.User]; ok {
			r.subscribers = append(r.subscribers, subscriber{user: user, sub: sub})
			delete(users, sub.User) // a notice may name a user twice
		}
	}
	return nil
}

// subscriptions returns those to the batch's source. Everyone follows FeedMe's own notices.
func (r *run) subscriptions(ctx context.Context, users map[string]domain.User) ([]domain.Subscription, error) {
	if r.batch.Source == domain.NoticeSource {
		return r.noticeSubscriptions(ctx, users)
	}
	return r.step.Store.Followers(ctx, r.team.ID, r.batch.Source)
}

// users returns the batch's subscribers by id.
func (r *run) users() map[string]domain.User {
	users := make(map[string]domain.User, len(r.subscribers))
	for _, s := range r.subscribers {
		users[s.user.ID] = s.user
	}
	return users
}
