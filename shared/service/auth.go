package service

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// How long a sign-in link and the session that it opens last.
const (
	SignInLife  = 7 * 24 * time.Hour
	SessionLife = 90 * 24 * time.Hour
)

// SignInPath is where a sign-in link points. Its token follows.
const SignInPath = "/signin/"

// Caller is who made a request: the operator, a user, or an inbox's sender.
type Caller struct {
	Operator bool
	Token    domain.Token
	// User is set unless the caller is the operator or an inbox's sender.
	User domain.User
}

var errBadToken = domain.ErrUnauthorized.Errorf("the token is missing, wrong or revoked; send a valid one as Authorization: Bearer TOKEN")

// Authenticate finds who holds a secret of one of the given kinds, or the operator's token.
func (s *Service) Authenticate(ctx context.Context, secret string, kinds ...domain.TokenKind) (Caller, error) {
	if secret == "" {
		return Caller{}, errBadToken
	}
	given, operator := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(s.operatorToken))
	if subtle.ConstantTimeCompare(given[:], operator[:]) == 1 && slices.Contains(kinds, domain.APIToken) {
		return Caller{Operator: true}, nil
	}
	token, err := s.store.Token(ctx, secret)
	caller := Caller{Token: token}
	if err == nil && token.Kind != domain.InboxToken {
		caller.User, err = s.store.User(ctx, token.Team, token.Owner)
	}
	if errors.Is(err, domain.ErrNotFound) || err == nil && !slices.Contains(kinds, token.Kind) {
		return Caller{}, errBadToken
	}
	return caller, err
}

// ActAs returns a shared channel, given by id or name, that the user manages.
func (s *Service) ActAs(ctx context.Context, user domain.User, channel string) (domain.User, error) {
	other, err := s.findUser(ctx, user.Team, channel)
	if errors.Is(err, domain.ErrNotFound) || err == nil && !user.Manages(other) {
		return domain.User{}, domain.ErrNotFound.Errorf("you manage no shared channel %q; ask an admin to add you to it", channel)
	}
	return other, err
}

// SignInLink makes a link for anyone if the operator asks. Users get one for themselves, and admins also
// for people who have yet to accept an invitation: an admin must not be able to read private feeds.
// In a default team that has no users, the operator's request makes the first.
func (s *Service) SignInLink(ctx context.Context, caller Caller, request wire.SignInRequest) (wire.SignInLink, error) {
	team, err := s.teamOf(ctx, caller, request.Team)
	if err != nil {
		return wire.SignInLink{}, err
	}
	if caller.Operator && team.ID == domain.DefaultTeam {
		if _, err := s.EnsureFirstUser(ctx, request.User); err != nil {
			return wire.SignInLink{}, err
		}
	}
	user, err := s.findUser(ctx, team.ID, request.User)
	switch {
	case err != nil:
		return wire.SignInLink{}, err
	case user.Channel:
		return wire.SignInLink{}, domain.ErrInvalid.Errorf("%s is a shared channel; sign in as one of its managers", user.Name)
	case !caller.Operator && caller.User.ID != user.ID && (!caller.User.Admin || !user.Invited):
		return wire.SignInLink{}, domain.ErrForbidden.Errorf("only the operator can make a link for someone who has joined: feedme signin-link USER")
	}
	token, secret, err := s.store.IssueToken(ctx, domain.Token{Team: team.ID, Kind: domain.SignInToken, Owner: user.ID, Expires: s.Now().Add(SignInLife)})
	return wire.SignInLink{User: user.Name, URL: s.BaseURL() + SignInPath + secret, Expires: token.Expires}, err
}

// ErrSignInUsed answers a sign-in link that is no longer good.
var ErrSignInUsed = domain.ErrUnauthorized.Errorf("this sign-in link was used or has expired; ask for a new one (the operator runs: feedme signin-link USER)")

// SignIn spends the token of a sign-in link, and returns the secret of a token of the wanted kind:
// a session for a browser, or an API token with a name for the command line.
func (s *Service) SignIn(ctx context.Context, secret string, kind domain.TokenKind, name string) (string, error) {
	caller, err := s.Authenticate(ctx, secret, domain.SignInToken)
	if err == nil {
		err = s.store.SpendToken(ctx, secret)
	}
	if errors.Is(err, domain.ErrUnauthorized) || errors.Is(err, domain.ErrNotFound) {
		return "", ErrSignInUsed
	}
	if err == nil && caller.User.Invited {
		_, err = s.store.UpdateUser(ctx, caller.User.Team, caller.User.ID, func(u *domain.User) error {
			u.Invited = false
			return nil
		})
	}
	if err == nil {
		err = s.revoke(ctx, caller.User.Team, caller.User.ID, domain.SignInToken) // links that an admin may still hold
	}
	if err != nil {
		return "", err
	}
	if kind == domain.APIToken {
		token, err := s.CreateToken(ctx, caller.User, wire.Named{Name: name})
		return token.Token, err
	}
	_, session, err := s.store.IssueToken(ctx, domain.Token{Team: caller.User.Team, Kind: kind, Owner: caller.User.ID, Expires: s.Now().Add(SessionLife)})
	return session, err
}

// SignOut ends the caller's session.
func (s *Service) SignOut(ctx context.Context, caller Caller) error {
	return s.store.RevokeTokens(ctx, caller.Token)
}
