package outbox

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// cachedAlerts covers how far apart the workers of one team usually are in a burst: a few rounds of sends.
const cachedAlerts = 8 * sendsPerRound

// AlertCache keeps the alerts that were sent last, so that one which goes to a whole team is not read for each member.
// An alert never changes once it is decided. It is safe for concurrent use.
type AlertCache struct {
	latest *lru.Cache[alertRef, domain.Alert]
}

type alertRef struct{ team, id string }

// NewAlertCache returns an empty cache.
func NewAlertCache() *AlertCache {
	latest, _ := lru.New[alertRef, domain.Alert](cachedAlerts) // it fails only for a size that is not positive
	return &AlertCache{latest: latest}
}

// read is Store.Alerts, but may also return an alert that has since left the history.
func (c *AlertCache) read(ctx context.Context, s *store.Store, team string, ids []string) ([]domain.Alert, error) {
	alerts := make([]domain.Alert, 0, len(ids))
	var missing []string
	for _, id := range ids {
		if alert, cached := c.latest.Get(alertRef{team: team, id: id}); cached {
			alerts = append(alerts, alert)
		} else {
			missing = append(missing, id)
		}
	}
	stored, err := s.Alerts(ctx, team, missing)
	if err != nil {
		return nil, err
	}
	for id, alert := range stored {
		c.latest.Add(alertRef{team: team, id: id}, alert)
		alerts = append(alerts, alert)
	}
	return alerts, nil
}
