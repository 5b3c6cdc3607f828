package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Issuing a token also rewrites its owner's record, a user or an inbox, on condition that this is unchanged. So
// the version of that record guards the list of tokens read after it, and limits and replacements are exact.

const tokenPrefix = "fm_"

func tokenKey(team, id string) table.Key { return in(partition(team, "tokens"), id) }

// TokenID is the id of the token with a secret. A fast hash is enough, because a secret is 200 random bits.
func TokenID(secret string) string { return domain.HashID(32, secret) }

// NewToken gives a token a secret, and the id and date that go with it. The token is not stored yet, and its
// secret never is.
func (s *Store) NewToken(token domain.Token) (domain.Token, string) {
	secret := tokenPrefix + token.Team + "_" + domain.RandomID(40)
	token.ID = TokenID(secret)
	token.Created = s.now()
	return token, secret
}

// Token returns the token that a secret stands for.
func (s *Store) Token(ctx context.Context, secret string) (domain.Token, error) {
	team, _, _ := strings.Cut(strings.TrimPrefix(secret, tokenPrefix), "_")
	token, err := get[domain.Token](ctx, s, tokenKey(team, TokenID(secret)), "token")
	return token.Value, err
}

// TeamTokens returns the tokens of all a team's users and inboxes.
func (s *Store) TeamTokens(ctx context.Context, team string) ([]domain.Token, error) {
	tokens, err := list[domain.Token](ctx, s, whole(partition(team, "tokens")))
	if err != nil {
		return nil, fmt.Errorf("listing the tokens of team %s: %w", team, err)
	}
	return tokens, nil
}

// Tokens returns the tokens of a user or an inbox.
func (s *Store) Tokens(ctx context.Context, team, owner string) ([]domain.Token, error) {
	tokens, err := s.TeamTokens(ctx, team)
	return slices.DeleteFunc(tokens, func(t domain.Token) bool { return t.Owner != owner }), err
}

// Admit decides whether a user, who holds some tokens, gets another. It returns those to revoke in exchange, and
// may change the user. It may be called more than once.
type Admit func(user *domain.User, held []domain.Token) (revoke []domain.Token, err error)

// IssueToken stores a user's new token, in one step with all that admit asks for and any events to log.
func (s *Store) IssueToken(ctx context.Context, token domain.Token, admit Admit, events ...domain.Event) error {
	key := userKey(token.Team, token.Owner)
	return Retry(ctx, MaxTries, func() error {
		user, err := get[domain.User](ctx, s, key, "user")
		if err != nil {
			return err
		}
		held, err := s.Tokens(ctx, token.Team, token.Owner)
		if err != nil {
			return err
		}
		revoke, err := admit(&user.Value, held)
		if err != nil {
			return err
		}
		writes := append(s.logged(token.Team, events...), putIf(user.unchanged(), key, user.Value), saveToken(token))
		return s.commitRemoving(ctx, revocations(revoke), writes...)
	})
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
	if err := s.write(ctx, revocations(tokens)...); err != nil {
		return fmt.Errorf("revoking %d tokens: %w", len(tokens), err)
	}
	return nil
}

func saveToken(token domain.Token) table.Write {
	return expiring(put(tokenKey(token.Team, token.ID), token), token.Expires)
}

func revocations(tokens []domain.Token) []table.Write {
	writes := make([]table.Write, len(tokens))
	for i, token := range tokens {
		writes[i] = remove(tokenKey(token.Team, token.ID))
	}
	return writes
}

// commitRemoving commits writes together with removals. The first of the removals are made ahead, if there are
// more than fit in a transaction, so they must be safe to make even if it then fails.
func (s *Store) commitRemoving(ctx context.Context, removals []table.Write, writes ...table.Write) error {
	ahead := max(0, len(removals)+len(writes)-table.MaxTransactWrites)
	for part := range slices.Chunk(removals[:ahead], table.MaxTransactWrites) {
		if err := s.commit(ctx, part...); err != nil {
			return err
		}
	}
	return s.commit(ctx, slices.Concat(removals[ahead:], writes)...)
}
