package inboxes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// HeldBy lists the inboxes whose tokens a person may hold, or that were shown to a channel's managers.
func (s *Service) HeldBy(ctx context.Context, person domain.User) ([]domain.Source, error) {
	if person.Invited {
		return nil, nil
	}
	return s.inboxesWhere(ctx, person.Team, func(holder domain.User, recorded bool) bool {
		if holder.ID == person.ID || person.Manages(holder) {
			return true
		}
		// An admin could have replaced the maker's token, and so could anyone once the maker had left.
		return !recorded && !person.Channel && (person.Admin || holder.ID == "")
	})
}

// Exposed lists the inboxes whose latest token went to someone who has since left the team, of those whose
// token the user may replace.
func (s *Service) Exposed(ctx context.Context, user domain.User) ([]wire.Inbox, error) {
	exposed, err := s.inboxesWhere(ctx, user.Team, func(holder domain.User, _ bool) bool { return holder.ID == "" })
	if err != nil {
		return nil, err
	}
	var listed []wire.Inbox
	for _, inbox := range exposed {
		_, err := s.managedInbox(ctx, user, inbox.ID)
		if _, refused := domain.RefusalOf(err); refused {
			continue
		}
		if err != nil {
			return nil, err
		}
		listed = append(listed, s.View(inbox))
	}
	return listed, nil
}

// inboxesWhere picks a team's inboxes by who was shown their token: the zero User if they have left. Where that
// was not recorded, the inbox's maker stands in. An inbox whose token went to the operator is never picked.
func (s *Service) inboxesWhere(
	ctx context.Context, team string, wanted func(holder domain.User, recorded bool) bool,
) ([]domain.Source, error) {
	tokens, err := s.Store.TeamTokens(ctx, team)
	if err != nil {
		return nil, err
	}
	var inboxes []domain.Source
	for _, token := range tokens {
		if token.Kind != domain.InboxToken || token.Holder == domain.OperatorHolder {
			continue
		}
		inbox, err := s.inbox(ctx, team, token.Owner)
		if errors.Is(err, domain.ErrNotFound) {
			continue // deleted just now
		}
		if err != nil {
			return nil, err
		}
		holder, err := s.Store.User(ctx, team, cmp.Or(token.Holder, inbox.Creator))
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return nil, err
		}
		if wanted(holder, token.Holder != "") {
			inboxes = append(inboxes, inbox)
		}
	}
	slices.SortFunc(inboxes, func(a, b domain.Source) int { return cmp.Compare(a.Title, b.Title) })
	return inboxes, nil
}
