package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// maxRemoved bounds User.Removed. A destination that is removed beyond it loses its deliveries at once.
const maxRemoved = 50

// RememberRemoved notes on a user that a destination has just been removed, so that its finished deliveries are kept.
// It forgets the destinations whose deliveries have all expired.
func RememberRemoved(user *domain.User, to domain.Destination, now time.Time) {
	// The extra day covers a send that was under way at the removal.
	expired := func(d domain.RemovedDestination) bool { return now.Sub(d.At) > store.DeliveriesFor+24*time.Hour }
	user.Removed = slices.DeleteFunc(user.Removed, expired)
	if len(user.Removed) < maxRemoved {
		user.Removed = append(user.Removed, domain.RemovedDestination{ID: to.ID, Kind: to.Kind, Name: to.Name, At: now})
	}
}

// addRemoved adds a status for each of some decisions whose alert a destination took before it was removed.
func (s *Step) addRemoved(
	ctx context.Context, user domain.User, decisions []domain.Decision, statuses map[string][]domain.DeliveryStatus,
) error {
	oldest := domain.FirstAlertID(s.Now().Add(-store.DeliveriesFor))
	for _, removed := range user.Removed {
		var routed []string
		for _, decision := range decisions {
			if decision.Alert >= oldest && slices.Contains(decision.Destinations, removed.ID) {
				routed = append(routed, decision.Alert)
			}
		}
		if len(routed) == 0 {
			continue
		}
		to := domain.Destination{ID: removed.ID, Kind: removed.Kind, Name: removed.Name}
		// The outbox that knew the last bundled alert is gone, so any of these may be in a bundle.
		finished, err := s.Store.Finished(ctx, refOf(user, to), routed, slices.Max(routed))
		if err != nil {
			return fmt.Errorf("reading the deliveries to removed destination %s: %w", to.ID, err)
		}
		at := situation{now: s.Now(), settings: user.Settings, to: to}
		for alert, d := range finished {
			if d.State == domain.Sent {
				status := at.statusOf(d)
				status.Destination = ""
				status.Text += " That destination has since been removed."
				statuses[alert] = append(statuses[alert], status)
			}
		}
	}
	return nil
}
