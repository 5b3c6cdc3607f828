package inboxes

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
)

// keepRulesOnInbox is called before an inbox is given a name. Its followers' rules that have the old one then go
// by its id, so that they still match.
func (s *Service) keepRulesOnInbox(ctx context.Context, inbox domain.Source) error {
	followers, err := s.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return fmt.Errorf("listing the followers of inbox %s: %w", inbox.ID, err)
	}
	for _, sub := range followers {
		if sub.Title != "" { // their own name for it stays
			continue
		}
		user, err := s.Store.User(ctx, sub.Team, sub.User)
		if err == nil {
			err = s.Feeds.KeepRulesOnSource(ctx, user, inbox.Title)
		}
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return fmt.Errorf("keeping the rules of user %s on inbox %s: %w", sub.User, inbox.ID, err)
		}
	}
	return nil
}
