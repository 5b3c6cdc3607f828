// Package auth finds out who is asking: the holder of a token, or of a signed link. What they may do is up
// to each subject.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/sso"
	"feedme/shared/store"
)

// Service checks tokens and signed links.
type Service struct {
	Store         *store.Store
	OperatorToken string
	SSO           sso.Settings
	Now           func() time.Time
}

// Caller is who made a request: the operator, a user, or an inbox's sender.
type Caller struct {
	Operator bool
	Token    domain.Token
	// User is set unless the caller is the operator or an inbox's sender.
	User domain.User
}

// Administers reports whether the caller may change a team and its users.
func (c Caller) Administers() bool { return c.Operator || c.User.Admin }

// Actor returns who is at work: the operator, or a person, even while they act for a channel.
func (c Caller) Actor() domain.Actor {
	switch {
	case c.Operator:
		return domain.Actor{Kind: domain.OperatorActor}
	case c.User.Channel:
		return c.User.Actor
	}
	return c.User.AsActor()
}

var errBadToken = domain.ErrUnauthorized.Errorf(
	"the token is missing, wrong or revoked; send a valid one as Authorization: Bearer TOKEN")

// Authenticate finds who holds a secret of one of the given kinds, or the operator's token.
func (s *Service) Authenticate(ctx context.Context, secret string, kinds ...domain.TokenKind) (Caller, error) {
	if secret == "" {
		return Caller{}, errBadToken
	}
	if s.isOperatorToken(secret) && slices.Contains(kinds, domain.APIToken) {
		return Caller{Operator: true}, nil
	}
	caller, err := s.holderOf(ctx, secret)
	switch {
	case errors.Is(err, domain.ErrNotFound):
		return Caller{}, errBadToken
	case err != nil:
		return Caller{}, err
	case !slices.Contains(kinds, caller.Token.Kind):
		return Caller{}, errBadToken
	}
	return caller, s.checkVouched(caller)
}

// isOperatorToken compares hashes, so that the time it takes tells nothing about the token, not even its length.
func (s *Service) isOperatorToken(secret string) bool {
	given := sha256.Sum256([]byte(secret))
	operator := sha256.Sum256([]byte(s.OperatorToken))
	return subtle.ConstantTimeCompare(given[:], operator[:]) == 1
}

func (s *Service) holderOf(ctx context.Context, secret string) (Caller, error) {
	token, err := s.Store.Token(ctx, secret)
	if err != nil || token.Kind == domain.InboxToken {
		return Caller{Token: token}, err
	}
	user, err := s.Store.User(ctx, token.Team, token.Owner)
	return Caller{Token: token, User: user}, err
}
