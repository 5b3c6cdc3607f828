package main

import (
	"context"
	"fmt"

	"feedme/events"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

var ratingWords = map[domain.Thumb]string{domain.Up: ", rated up", domain.Down: ", rated down"}

// show prints the sample user's history and the queues. A step that succeeds prints nothing itself.
func (s stack) show(ctx context.Context) error {
	user, err := s.app.Store.User(ctx, domain.DefaultTeam, events.UserID)
	if err != nil {
		return fmt.Errorf("reading the sample user: %w", err)
	}
	history, err := s.app.Service.History.Search(ctx, user, wire.HistoryFilter{}, wire.Paging{Limit: 10})
	if err != nil {
		return fmt.Errorf("reading the history: %w", err)
	}
	fmt.Printf("\nThe history of %s:\n", user.Name)
	for _, item := range history.Items {
		fmt.Printf("  %s: %s%s\n", item.Title, item.Outcome(), ratingWords[item.Rating])
	}
	depths, err := s.app.Service.Operator.Depths(ctx)
	if err != nil {
		return fmt.Errorf("reading the queues: %w", err)
	}
	fmt.Println("Messages waiting:")
	for _, depth := range depths {
		fmt.Printf("  %s: %d\n", depth.Queue, depth.Waiting)
	}
	return nil
}
