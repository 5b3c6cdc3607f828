package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// CreateInbox adds an inbox with its token.
func (s *Store) CreateInbox(ctx context.Context, inbox domain.Source, token domain.Token) error {
	return s.commit(ctx, putIf(table.Absent, sourceKey(inbox.Team, inbox.ID), inbox), saveToken(token))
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
