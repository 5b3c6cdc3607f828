package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

const tokenPrefix = "fm_"

func tokenKey(team, id string) table.Key { return in(partition(team, "tokens"), id) }

// TokenID is the id of the token with a secret. A fast hash is enough, because a secret is 200 random bits.
func TokenID(secret string) string { return domain.HashID(32, secret) }

// IssueToken stores a token under the hash of a new secret. The secret cannot be had again.
func (s *Store) IssueToken(ctx context.Context, token domain.Token) (domain.Token, string, error) {
	secret := tokenPrefix + token.Team + "_" + domain.RandomID(40)
	token.ID, token.Created = TokenID(secret), s.now()
	return token, secret, s.write(ctx, expiring(put(tokenKey(token.Team, token.ID), token), token.Expires))
}

func (s *Store) token(ctx context.Context, secret string) (Versioned[domain.Token], error) {
	team, _, _ := strings.Cut(strings.TrimPrefix(secret, tokenPrefix), "_")
	return get[domain.Token](ctx, s, tokenKey(team, TokenID(secret)), "token")
}

// Token returns the token that a secret stands for.
func (s *Store) Token(ctx context.Context, secret string) (domain.Token, error) {
	token, err := s.token(ctx, secret)
	return token.Value, err
}

// SpendToken deletes a token that is good for one use. Of callers that race, one succeeds.
func (s *Store) SpendToken(ctx context.Context, secret string) error {
	token, err := s.token(ctx, secret)
	if err != nil {
		return err
	}
	write := remove(tokenKey(token.Value.Team, token.Value.ID))
	write.If = token.unchanged()
	if err = s.commit(ctx, write); errors.Is(err, ErrChanged) {
		return domain.ErrNotFound.Errorf("the token was used already")
	}
	return err
}

// Tokens returns the tokens of a user or an inbox.
func (s *Store) Tokens(ctx context.Context, team, owner string) ([]domain.Token, error) {
	tokens, err := list[domain.Token](ctx, s, whole(partition(team, "tokens")))
	return slices.DeleteFunc(tokens, func(t domain.Token) bool { return t.Owner != owner }), err
}

// RenameToken changes the name of one of an owner's tokens.
func (s *Store) RenameToken(ctx context.Context, token domain.Token, name string) error {
	_, err := update(ctx, s, tokenKey(token.Team, token.ID), "token", func(t *domain.Token) error {
		t.Name = name
		return nil
	})
	return err
}

// RevokeTokens deletes tokens.
func (s *Store) RevokeTokens(ctx context.Context, tokens ...domain.Token) error {
	writes := make([]table.Write, len(tokens))
	for i, token := range tokens {
		writes[i] = remove(tokenKey(token.Team, token.ID))
	}
	return s.write(ctx, writes...)
}
