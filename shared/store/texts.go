package store

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// textFor is how long an alert's whole text is kept: as long as its job can wait in a queue. Only rules read
// it, and it can be thirty times the size of the alert.
const textFor = 14 * 24 * time.Hour

func textKey(team, alert string) table.Key { return one(team, "text", alert) }

// textWrite returns the write of an alert's whole text.
func (s *Store) textWrite(team domain.Team, alert domain.Alert) table.Write {
	expiry := s.now().Add(textFor)
	if historyEnds := team.Expiry(s.now()); historyEnds.Before(expiry) {
		expiry = historyEnds
	}
	return expiring(put(textKey(team.ID, alert.ID), alert.Text), expiry)
}

// WithTexts returns a copy of alerts in which each abridged one has its Text, if that is still kept.
func (s *Store) WithTexts(ctx context.Context, team string, alerts []domain.Alert) ([]domain.Alert, error) {
	var ids []string
	for _, alert := range alerts {
		if alert.Abridged {
			ids = append(ids, alert.ID)
		}
	}
	texts, err := getMap[string, string](ctx, s, table.Strong, ids, func(id string) table.Key {
		return textKey(team, id)
	})
	if err != nil {
		return nil, err
	}
	whole := slices.Clone(alerts)
	for i := range whole {
		whole[i].Text = texts[whole[i].ID]
	}
	return whole, nil
}
