package service

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// entry is a decision with its alert.
type entry struct {
	alert    domain.Alert
	decision domain.Decision
}

// History returns a page of a user's history: latest arrival first, unless the filter sorts by score.
func (s *Service) History(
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
	items, err := s.items(ctx, user, found)
	return wire.Page[domain.Item]{Items: items, Next: next}, err
}

// withAlerts leaves out the decisions whose alerts have expired ahead of them.
func (s *Service) withAlerts(ctx context.Context, user domain.User, decisions []domain.Decision) ([]entry, error) {
	alerts, err := s.store.Alerts(ctx, user.Team, views(decisions, func(d domain.Decision) string { return d.Alert }))
	entries := make([]entry, 0, len(decisions))
	for _, d := range decisions {
		if alert, ok := alerts[d.Alert]; ok {
			entries = append(entries, entry{alert: alert, decision: d})
		}
	}
	return entries, err
}

// recent returns a user's n latest decisions with their alerts.
func (s *Service) recent(ctx context.Context, user domain.User, n int) ([]entry, error) {
	decisions, err := s.store.Decisions(ctx, user, store.Span{Reverse: true, Limit: n})
	if err != nil {
		return nil, err
	}
	return s.withAlerts(ctx, user, decisions)
}

// items shows entries with the user's ratings, and with what became of those that were kept.
func (s *Service) items(ctx context.Context, user domain.User, entries []entry) ([]domain.Item, error) {
	ratings, err := s.store.RatingsByID(ctx, user, views(entries, func(e entry) string { return e.alert.ID }))
	if err != nil {
		return nil, fmt.Errorf("reading %d ratings: %w", len(entries), err)
	}
	statuses, err := s.outbox.Statuses(ctx, user, views(entries, func(e entry) domain.Decision { return e.decision }))
	if err != nil {
		return nil, err
	}
	return views(entries, func(e entry) domain.Item {
		item := domain.NewItem(e.alert, e.decision)
		item.Rating = ratings[e.alert.ID].Thumb
		item.Implicit = ratings[e.alert.ID].Implicit
		item.Deliveries = statuses[e.alert.ID]
		return item
	}), nil
}

// Alert returns one item of a user's history.
func (s *Service) Alert(ctx context.Context, user domain.User, id string) (domain.Item, error) {
	alert, decision, err := s.store.HistoryItem(ctx, user, id)
	if err != nil {
		return domain.Item{}, err
	}
	items, err := s.items(ctx, user, []entry{{alert: alert, decision: decision}})
	if err != nil {
		return domain.Item{}, err
	}
	return items[0], nil
}
