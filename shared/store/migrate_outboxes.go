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
var migrateOutboxes = migration{name: "outboxes", to: 2, user: eachOutbox(movePendingPage)}

// eachOutbox makes a step for a user out of one for an outbox. Its cursor is "INDEX/REST": the destination's place
// among the user's, and the outbox's own cursor.
func eachOutbox(step stepFunc[domain.OutboxRef]) stepFunc[domain.User] {
	return func(ctx context.Context, s *Store, user domain.User, cursor string) (string, error) {
		place, rest, _ := strings.Cut(cursor, "/")
		index, err := strconv.Atoi(cmp.Or(place, "0"))
		if err != nil || index >= len(user.Destinations) {
			return "", err
		}
		ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: user.Destinations[index].ID}
		next, err := step(ctx, s, ref, rest)
		switch {
		case err != nil:
			return "", err
		case next != "":
			return fmt.Sprintf("%d/%s", index, next), nil
		case index+1 < len(user.Destinations):
			return fmt.Sprintf("%d/", index+1), nil
		default:
			return "", nil
		}
	}
}

func movePendingPage(ctx context.Context, s *Store, ref domain.OutboxRef, after string) (string, error) {
	items, err := s.table.Query(ctx, pageAfter(deliveries(ref), after, rowsPerRead))
	if err != nil {
		return "", err
	}
	if err := s.movePending(ctx, ref, items); err != nil || len(items) < rowsPerRead {
		return "", err
	}
	return items[len(items)-1].Sort, nil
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
