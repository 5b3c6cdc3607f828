package store

import (
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// tellings indexes a user's stories. It has an empty row, FIRST/ALERT, for each later telling. The decisions have the
// last word, so a row may outlive its alert's place in the story.
func tellings(team, user string) string { return partition(team, "tellings", user) }

// IndexTellings enters those of some decisions that belong to a story. It is safe to repeat.
func (s *Store) IndexTellings(ctx context.Context, team domain.Team, decisions []domain.Decision) error {
	var rows []table.Write
	for _, d := range decisions {
		if d.Story != "" {
			key := in(tellings(team.ID, d.User), d.Story+"/"+d.Alert)
			rows = append(rows, expiring(table.Write{Item: table.Item{Key: key}}, team.Expiry(s.now())))
		}
	}
	return s.write(ctx, rows...)
}

// LaterTellings returns a user's decisions on the later tellings of some alerts' stories, in order of arrival.
func (s *Store) LaterTellings(ctx context.Context, user domain.User, firsts []string) ([]domain.Decision, error) {
	var alerts []string
	for _, span := range spansOf(firsts) {
		rows, err := s.table.Query(ctx, span.of(tellings(user.Team, user.ID), table.Strong))
		if err != nil {
			return nil, failed("listing", tellings(user.Team, user.ID), err)
		}
		for _, row := range rows {
			if first, alert, _ := strings.Cut(row.Sort, "/"); slices.Contains(firsts, first) {
				alerts = append(alerts, alert)
			}
		}
	}
	decisions, err := s.DecisionsByID(ctx, user, alerts)
	if err != nil {
		return nil, err
	}
	slices.Sort(alerts)
	var later []domain.Decision
	for _, alert := range slices.Compact(alerts) {
		if d := decisions[alert]; slices.Contains(firsts, d.Story) {
			later = append(later, d)
		}
	}
	return later, nil
}

// spansOf covers the rows of some stories with one span for each day, so that a page of the history takes one or
// two reads, and a search's scattered results do not read the months between them.
func spansOf(firsts []string) []Span {
	var spans []Span
	for _, first := range slices.Sorted(slices.Values(firsts)) {
		if len(spans) == 0 || domain.Arrival(first).Sub(domain.Arrival(spans[len(spans)-1].From)).Hours() > 24 {
			spans = append(spans, Span{From: first})
		}
		spans[len(spans)-1].To = first + "/~"
	}
	return spans
}

// EraseTellings erases part of the index of a deleted user's stories, and reports whether none is left.
func (s *Store) EraseTellings(ctx context.Context, team, user string) (bool, error) {
	return s.purge(ctx, tellings(team, user))
}
