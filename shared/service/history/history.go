// Package history finds the alerts that were decided for a user, and shows each with its rating and
// deliveries.
package history

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service reads users' histories.
type Service struct {
	Store   *store.Store
	Outbox  *outbox.Step
	BaseURL string
}

// Entry is a decision with its alert.
type Entry struct {
	Alert    domain.Alert
	Decision domain.Decision
}

// Search returns a page of a user's history: latest arrival first, unless the filter sorts by score.
func (s *Service) Search(
	ctx context.Context, user domain.User, filter wire.HistoryFilter, paging wire.Paging,
) (wire.Page[domain.Item], error) {
	query, err := s.newSearch(ctx, user, filter)
	if err != nil {
		return wire.Page[domain.Item]{}, err
	}
	found, next, err := query.page(ctx, paging)
	if err != nil {
		return wire.Page[domain.Item]{}, err
	}
	items, err := s.Items(ctx, user, found)
	return wire.Page[domain.Item]{Items: items, Next: next}, err
}

// WithAlerts reads the alerts of decisions. It leaves out those whose alerts have expired ahead of them.
func (s *Service) WithAlerts(ctx context.Context, user domain.User, decisions []domain.Decision) ([]Entry, error) {
	ids := listing.Map(decisions, func(d domain.Decision) string { return d.Alert })
	alerts, err := s.Store.Alerts(ctx, user.Team, ids)
	entries := make([]Entry, 0, len(decisions))
	for _, d := range decisions {
		if alert, ok := alerts[d.Alert]; ok {
			entries = append(entries, Entry{Alert: alert, Decision: d})
		}
	}
	return entries, err
}

// Recent returns a user's n latest decisions with their alerts.
func (s *Service) Recent(ctx context.Context, user domain.User, n int) ([]Entry, error) {
	decisions, err := s.Store.Decisions(ctx, user, store.Span{Reverse: true, Limit: n})
	if err != nil {
		return nil, err
	}
	return s.WithAlerts(ctx, user, decisions)
}

// Items shows entries with the user's ratings, and with what became of those that were kept.
func (s *Service) Items(ctx context.Context, user domain.User, entries []Entry) ([]domain.Item, error) {
	ratings, err := s.Store.RatingsByID(ctx, user, listing.Map(entries, func(e Entry) string { return e.Alert.ID }))
	if err != nil {
		return nil, fmt.Errorf("reading %d ratings: %w", len(entries), err)
	}
	decisions := listing.Map(entries, func(e Entry) domain.Decision { return e.Decision })
	statuses, err := s.Outbox.Statuses(ctx, user, decisions)
	if err != nil {
		return nil, err
	}
	return listing.Map(entries, func(e Entry) domain.Item {
		item := domain.NewItem(e.Alert, e.Decision)
		item.Rating = ratings[e.Alert.ID].Thumb
		item.Implicit = ratings[e.Alert.ID].Implicit
		item.Votes = ratings[e.Alert.ID].ShownVotes(user)
		item.Deliveries = statuses[e.Alert.ID]
		if e.Alert.ReaderEntry != 0 && len(e.Decision.Destinations) == 0 {
			item.Deliveries = nil // it is in the user's reader, and needs no destination
		}
		if user.Actor.Guest {
			return forGuest(item)
		}
		return item
	}), nil
}

// Alert returns one item of a user's history.
func (s *Service) Alert(ctx context.Context, user domain.User, id string) (domain.Item, error) {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil {
		return domain.Item{}, err
	}
	items, err := s.Items(ctx, user, []Entry{{Alert: alert, Decision: decision}})
	if err != nil {
		return domain.Item{}, err
	}
	return items[0], nil
}
