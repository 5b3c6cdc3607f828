package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Format 1 kept pending deliveries among the finished ones. They move to the pending rows.
var migrateOutboxes = migration{name: "outboxes", to: 2, user: movePendingOfUser}

func movePendingOfUser(ctx context.Context, s *Store, user domain.User) error {
	for _, destination := range user.Destinations {
		ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: destination.ID}
		for after := ""; ; {
			items, err := s.table.Query(ctx, pageAfter(deliveries(ref), after, rowsPerRead))
			if err != nil {
				return err
			}
			if err := s.movePending(ctx, ref, items); err != nil {
				return err
			}
			if len(items) < rowsPerRead {
				break
			}
			after = items[len(items)-1].Sort
		}
	}
	return nil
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
