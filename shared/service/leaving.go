package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// DeleteUser voids a user's tokens and links at once. The train step then takes their ratings out of the team's
// counts and erases their data. The answer names the inboxes whose tokens the user may still hold.
func (s *Service) DeleteUser(
	ctx context.Context, caller Caller, team, named string, request wire.Removal,
) (wire.Removed, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.Removed{}, err
	}
	if user.Channel && !caller.administers() {
		return wire.Removed{}, domain.ErrForbidden.Errorf(
			"only an admin, acting as themselves, can erase a shared channel")
	}
	held, err := s.inboxesHeldBy(ctx, user)
	if err != nil {
		return wire.Removed{}, err
	}
	if user.Admin {
		if err := s.handOver(ctx, caller, user, request.Successor); err != nil {
			return wire.Removed{}, err
		}
	}
	err = s.jobs.Commit(ctx, s.train.ErasureJobs(user), func(filed []domain.Job) error {
		return s.store.DeleteUser(ctx, user.Team, user.ID, filed...)
	})
	if err != nil {
		return wire.Removed{}, err
	}

	removed := wire.Removed{Inboxes: views(held, s.inboxView), Replaced: request.ReplaceTokens}
	if !request.ReplaceTokens {
		return removed, nil
	}
	for i, inbox := range held {
		replaced, err := s.replaceInboxToken(ctx, inbox, cmp.Or(caller.User.ID, domain.OperatorHolder))
		if err != nil {
			return wire.Removed{}, err
		}
		if caller.User.ID != user.ID { // whoever leaves must not take the new token along
			removed.Inboxes[i] = replaced
		}
	}
	return removed, nil
}

// handOver makes sure that an admin who leaves other people behind also leaves them an admin. The operator, who
// can name one at any time, is not held to that.
func (s *Service) handOver(ctx context.Context, caller Caller, admin domain.User, successor string) error {
	if successor != "" {
		if _, err := s.ChangeUser(ctx, caller, admin.Team, successor, wire.UserChange{Admin: new(true)}); err != nil {
			return err
		}
	}
	users, err := s.store.Users(ctx, admin.Team)
	if err != nil {
		return err
	}
	othersStay := slices.ContainsFunc(users, func(u domain.User) bool { return !u.Channel && u.ID != admin.ID })
	if !othersStay || caller.Operator {
		return nil
	}
	return s.store.DemoteAdmin(ctx, admin.Team, admin.ID)
}

// HeldInboxes lists the inboxes whose tokens a user may hold, for someone who may remove that user.
func (s *Service) HeldInboxes(ctx context.Context, caller Caller, team, named string) ([]wire.Inbox, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return nil, err
	}
	held, err := s.inboxesHeldBy(ctx, user)
	return views(held, s.inboxView), err
}

func (s *Service) inboxesHeldBy(ctx context.Context, person domain.User) ([]domain.Source, error) {
	if person.Channel || person.Invited {
		return nil, nil
	}
	return s.inboxesWhere(ctx, person.Team, func(holder domain.User, recorded bool) bool {
		if holder.ID == person.ID || person.Manages(holder) {
			return true
		}
		// An admin could have replaced the maker's token, and so could anyone once the maker had left.
		return !recorded && (person.Admin || holder.ID == "")
	})
}

// ExposedInboxes lists the inboxes whose latest token went to someone who has since left the team, of those whose
// token the user may replace.
func (s *Service) ExposedInboxes(ctx context.Context, user domain.User) ([]wire.Inbox, error) {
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
		listed = append(listed, s.inboxView(inbox))
	}
	return listed, nil
}

// inboxesWhere picks a team's inboxes by who was shown their token: the zero User if they have left. Where that
// was not recorded, the inbox's maker stands in. An inbox whose token went to the operator is never picked.
func (s *Service) inboxesWhere(
	ctx context.Context, team string, wanted func(holder domain.User, recorded bool) bool,
) ([]domain.Source, error) {
	tokens, err := s.store.TeamTokens(ctx, team)
	if err != nil {
		return nil, err
	}
	var inboxes []domain.Source
	for _, token := range ofKind(tokens, domain.InboxToken) {
		if token.Holder == domain.OperatorHolder {
			continue
		}
		inbox, err := s.inbox(ctx, team, token.Owner)
		if errors.Is(err, domain.ErrNotFound) {
			continue // deleted just now
		}
		if err != nil {
			return nil, err
		}
		holder, err := s.store.User(ctx, team, cmp.Or(token.Holder, inbox.Creator))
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
