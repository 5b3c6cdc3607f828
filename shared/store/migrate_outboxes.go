package store

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Format 1 kept pending deliveries among the finished ones. They move to the pending rows.
var migrateOutboxes = migration{name: "outboxes", to: 2, user: movePendingOfUser}

// movePendingOfUser does one page of one destination. Its cursor is "INDEX/ALERT": the destination's place among
// the user's, and the last of its deliveries that is done.
func movePendingOfUser(ctx context.Context, s *Store, user domain.User, cursor string) (string, error) {
	place, after, _ := strings.Cut(cursor, "/")
	index, err := strconv.Atoi(cmp.Or(place, "0"))
	if err != nil || index >= len(user.Destinations) {
		return "", err
	}
	ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: user.Destinations[index].ID}
	items, err := s.table.Query(ctx, pageAfter(deliveries(ref), after, rowsPerRead))
	if err != nil {
		return "", err
	}
	if err := s.movePending(ctx, ref, items); err != nil {
		return "", err
	}
	switch {
	case len(items) == rowsPerRead:
		return fmt.Sprintf("%d/%s", index, items[len(items)-1].Sort), nil
	case index+1 < len(user.Destinations):
		return fmt.Sprintf("%d/", index+1), nil
	default:
		return "", nil
	}
}

// movePending removes the old rows last, so that a repeat after an interruption still finds them.
func (s *Store) movePending(ctx context.Context, ref domain.OutboxRef, items []table.Item) error {
	var moved []domain.Delivery
	var removals []table.Write
	for _, item := range items {
		old, err := decode[domain.Delivery](item)
		if err != nil {
			return err
		}
		if old.Value.State != domain.Pending {
			continue
		}
		// Format 1 did not note whether the subscription or the daily cap had chosen the daily digest.
		old.Value.Capped = old.Value.Timing == domain.Daily
		moved = append(moved, old.Value)
		removal := remove(item.Key)
		removal.If = old.unchanged()
		removals = append(removals, removal)
	}
	if len(moved) == 0 {
		return nil
	}
	if err := s.AddPending(ctx, ref, moved); err != nil {
		return err
	}
	if err := s.FileJobs(ctx, domain.Job{ID: JobID(s.now()), Wake: &domain.Wake{OutboxRef: ref}}); err != nil {
		return err
	}
	return s.write(ctx, removals...)
}
