package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/store/table"
)

// A team's alerts are indexed by source and by link. The rows are per alert, so their cost does not grow with the
// team, and a search keeps those alerts on which its user has a decision.

func bySource(team, source string) string { return partition(team, "bysource", source) }

// byLink has the alerts whose links lead to one duplicate.Page.
func byLink(team, link string) string {
	return partition(team, "bylink", domain.HashID(16, duplicate.Page(link)))
}

// indexRows returns the rows that lead to an alert. Those by link hold the alert's links.
func indexRows(team string, alert domain.Alert, expires time.Time) []table.Write {
	rows := []table.Write{{Item: table.Item{Key: in(bySource(team, alert.Source), alert.ID), Expires: expires}}}
	links := duplicate.LinksOf(alert)
	for _, link := range links {
		key := in(byLink(team, link), alert.ID)
		if !slices.ContainsFunc(rows, func(row table.Write) bool { return row.Key == key }) {
			rows = append(rows, expiring(put(key, links), expires))
		}
	}
	return rows
}

// AlertsOfSource returns a span of the ids of a source's alerts.
func (s *Store) AlertsOfSource(ctx context.Context, team, source string, span Span) ([]string, error) {
	return s.sortKeys(ctx, span.of(bySource(team, source), table.Eventual))
}

// RatedAlerts returns a span of the ids of the alerts that a user has rated, even if they withdrew the rating.
func (s *Store) RatedAlerts(ctx context.Context, user domain.User, span Span) ([]string, error) {
	return s.sortKeys(ctx, span.of(ratings(user.Team, user.ID), table.Strong))
}

func (s *Store) sortKeys(ctx context.Context, r table.Range) ([]string, error) {
	items, err := s.table.Query(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", r.Partition, err)
	}
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = item.Sort
	}
	return keys, nil
}

// AlertsOfLink reads a span of the alerts that have a link to the same duplicate.Page as the given one. It returns the
// ids of those whose links are wanted, and where the span ended, which is "" if there are no more.
func (s *Store) AlertsOfLink(
	ctx context.Context, team, link string, span Span, wanted func(links []string) bool,
) (ids []string, next string, err error) {
	rows := span.of(byLink(team, link), table.Eventual)
	items, err := s.table.Query(ctx, rows)
	if err != nil {
		return nil, "", fmt.Errorf("listing %s: %w", rows.Partition, err)
	}
	for _, item := range items {
		links, err := decode[[]string](item)
		if err != nil {
			return nil, "", err
		}
		if wanted(links.Value) {
			ids = append(ids, item.Sort)
		}
	}
	if len(items) == span.Limit {
		next = items[len(items)-1].Sort
	}
	return ids, next, nil
}
