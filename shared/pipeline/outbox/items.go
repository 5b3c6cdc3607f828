package outbox

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// items returns what a message says of each alert that is still in the user's history.
func (w *worker) items(ctx context.Context, ids []string) (map[string]notify.Item, error) {
	decisions, err := w.step.Store.DecisionsByID(ctx, w.user, ids)
	if err != nil {
		return nil, fmt.Errorf("reading %d decisions: %w", len(ids), err)
	}
	alerts, err := w.step.Alerts.read(ctx, w.step.Store, w.user.Team, ids)
	if err != nil {
		return nil, fmt.Errorf("reading %d alerts: %w", len(ids), err)
	}
	items := make(map[string]notify.Item, len(ids))
	for _, alert := range alerts {
		if decision, decided := decisions[alert.ID]; decided {
			links := link.Link{OutboxRef: w.wake.OutboxRef, Subject: alert.ID}.URLs(w.step.BaseURL, w.to.LinkKey)
			items[alert.ID] = notify.NewItem(alert, decision, w.to, links)
		}
	}
	if w.to.Kind == domain.Custom || w.to.Kind == domain.AtomFeed {
		return items, w.addRuleFields(ctx, items)
	}
	return items, nil
}

// addRuleFields gives items what rules know beyond the alert, for a custom body to read and a feed to show.
func (w *worker) addRuleFields(ctx context.Context, items map[string]notify.Item) error {
	topics := map[string][]string{}
	for id, item := range items {
		source := item.Alert.Source
		if _, known := topics[source]; !known {
			subscription, err := w.step.Store.Subscription(ctx, w.user.Team, w.user.ID, source)
			if err != nil && !errors.Is(err, domain.ErrNotFound) {
				return fmt.Errorf("reading the subscription to source %s: %w", source, err)
			}
			topics[source] = subscription.Topics
		}
		item.Topics = topics[source]
		item.Local = w.user.Settings.Local(domain.Arrival(id))
		items[id] = item
	}
	return nil
}
