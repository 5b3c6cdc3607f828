package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/internal/text"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// A decision has no index rows, which would double its cost. So a filter reads the history in order, and
// one request gives up after maxScan decisions and returns a cursor.
const (
	maxScan  = 5000
	scanPage = 500
)

// entry is a decision with its alert.
type entry struct {
	alert    domain.Alert
	decision domain.Decision
}

// History returns a page of a user's history, latest arrival first.
func (s *Service) History(ctx context.Context, user domain.User, filter wire.HistoryFilter, paging wire.Paging) (wire.Page[domain.Item], error) {
	keep, err := s.decisionFilter(ctx, user, filter)
	if err != nil {
		return wire.Page[domain.Item]{}, err
	}
	matches, limit := textFilter(filter.Text), paging.Size()
	span := store.Span{After: paging.Cursor, Reverse: true, Limit: limit}
	var found []entry
	for scanned := 0; len(found) < limit && scanned < maxScan; span.Limit = scanPage {
		decisions, err := s.store.Decisions(ctx, user, span)
		if err != nil {
			return wire.Page[domain.Item]{}, err
		}
		scanned, span.After = scanned+len(decisions), ""
		if len(decisions) == span.Limit {
			span.After = decisions[len(decisions)-1].Alert
		}
		entries, err := s.withAlerts(ctx, user, slices.DeleteFunc(decisions, func(d domain.Decision) bool { return !keep(d) }))
		if err != nil {
			return wire.Page[domain.Item]{}, err
		}
		if found = append(found, slices.DeleteFunc(entries, func(e entry) bool { return !matches(e.alert) })...); span.After == "" {
			break
		}
	}
	if len(found) > limit {
		found, span.After = found[:limit], found[limit-1].alert.ID
	}
	items, err := s.items(ctx, user, found)
	return wire.Page[domain.Item]{Items: items, Next: span.After}, err
}

func (s *Service) decisionFilter(ctx context.Context, user domain.User, filter wire.HistoryFilter) (func(domain.Decision) bool, error) {
	var subs map[string]domain.Subscription
	var err error
	if filter.Topic != "" {
		subs, err = s.subscriptionsBySource(ctx, user)
	}
	isTopic := func(topic string) bool { return strings.EqualFold(topic, filter.Topic) }
	return func(d domain.Decision) bool {
		return (filter.Source == "" || d.Source == filter.Source) && (filter.Verdict == "" || d.Verdict == filter.Verdict) &&
			(filter.Topic == "" || slices.ContainsFunc(subs[d.Source].Topics, isTopic))
	}, err
}

func textFilter(query string) func(domain.Alert) bool {
	query = strings.TrimSpace(query)
	if link := story.Link(query); link != "" {
		return func(a domain.Alert) bool { return story.Link(a.URL) == link }
	}
	words := strings.Fields(text.Fold(query))
	return func(a domain.Alert) bool {
		if len(words) == 0 {
			return true
		}
		all := text.Fold(strings.Join(slices.Concat([]string{a.Title, a.Summary, a.URL}, a.Authors, a.Tags), "\n"))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
	}
}

// withAlerts leaves out the decisions whose alerts have expired ahead of them.
func (s *Service) withAlerts(ctx context.Context, user domain.User, decisions []domain.Decision) ([]entry, error) {
	alerts, err := s.store.Alerts(ctx, user.Team, views(decisions, func(d domain.Decision) string { return d.Alert }))
	entries := make([]entry, 0, len(decisions))
	for _, d := range decisions {
		if alert, ok := alerts[d.Alert]; ok {
			entries = append(entries, entry{alert, d})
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
	items, err := s.items(ctx, user, []entry{{alert, decision}})
	if err != nil {
		return domain.Item{}, err
	}
	return items[0], nil
}
