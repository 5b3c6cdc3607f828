package store

import (
	"context"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// CreateInbox adds an inbox with its token, unless the team has one of that name.
func (s *Store) CreateInbox(ctx context.Context, inbox domain.Source, token domain.Token) error {
	return Retry(ctx, MaxTries, func() error {
		claim, err := s.claimInboxName(ctx, inbox)
		if err != nil {
			return err
		}
		return s.commit(ctx, claim, putIf(table.Absent, sourceKey(inbox.Team, inbox.ID), inbox), saveToken(token))
	})
}

// UpdateInbox is UpdateSource for a change that may rename an inbox.
func (s *Store) UpdateInbox(
	ctx context.Context, team, id string, change func(*domain.Source) error,
) (inbox domain.Source, err error) {
	err = Retry(ctx, MaxTries, func() error {
		old, err := s.Source(ctx, team, id)
		if err != nil {
			return err
		}
		inbox = old.Value
		if err := change(&inbox); err != nil {
			return err
		}
		writes := saveSource(old, inbox)
		if inbox.Title != old.Value.Title {
			claim, err := s.claimInboxName(ctx, inbox)
			if err != nil {
				return err
			}
			writes = append(writes, claim)
		}
		return s.commit(ctx, writes...)
	})
	return inbox, err
}

// CheckInboxName returns domain.ErrExists if another of the team's inboxes has this one's name, in any case.
func (s *Store) CheckInboxName(ctx context.Context, inbox domain.Source) error {
	sources, err := s.Sources(ctx, inbox.Team)
	if err != nil {
		return err
	}
	for _, other := range sources {
		if other.Kind == domain.Inbox && other.ID != inbox.ID && strings.EqualFold(other.Title, inbox.Title) {
			return domain.ErrExists.Errorf(
				"the team has an inbox called “%s” already; follow that one, or choose another name", other.Title)
		}
	}
	return nil
}

// claimInboxName checks an inbox's name, and returns a write that fails if any inbox was named since. It rewrites
// the team's roster, whose version so guards the names of inboxes as it does those of users.
func (s *Store) claimInboxName(ctx context.Context, inbox domain.Source) (table.Write, error) {
	record, err := lookup[roster](ctx, s, rosterKey(inbox.Team))
	if err != nil {
		return table.Write{}, err
	}
	return putIf(record.unchanged(), rosterKey(inbox.Team), record.Value), s.CheckInboxName(ctx, inbox)
}

// ReplaceInboxToken makes a token its inbox's only one, and replaces the inbox's secret in the same step.
func (s *Store) ReplaceInboxToken(ctx context.Context, token domain.Token, secret string) error {
	return Retry(ctx, MaxTries, func() error {
		inbox, err := s.Source(ctx, token.Team, token.Owner)
		if err != nil {
			return err
		}
		held, err := s.Tokens(ctx, token.Team, token.Owner)
		if err != nil {
			return err
		}
		inbox.Value.Secret = secret
		saveInbox := putIf(inbox.unchanged(), sourceKey(token.Team, token.Owner), inbox.Value)
		return s.commitRemoving(ctx, revocations(held), saveInbox, saveToken(token))
	})
}

// DeleteInbox removes an inbox with its tokens and every subscription to it.
func (s *Store) DeleteInbox(ctx context.Context, team, id string) error {
	return Retry(ctx, MaxTries, func() error {
		// Subscribing and issuing a token rewrite the inbox, so its version guards the lists read after it.
		inbox, err := s.Source(ctx, team, id)
		if err != nil {
			return err
		}
		followers, err := s.Followers(ctx, team, id)
		if err != nil {
			return err
		}
		tokens, err := s.Tokens(ctx, team, id)
		if err != nil {
			return err
		}
		var removals []table.Write
		for _, sub := range followers {
			removals = append(removals, removeSubscription(sub)...)
		}
		removals = append(removals, remove(refusedKey(team, id)), remove(windowKey(team, id)))
		removeInbox := remove(sourceKey(team, id))
		removeInbox.If = inbox.unchanged()
		return s.commitRemoving(ctx, append(removals, revocations(tokens)...), removeInbox)
	})
}
