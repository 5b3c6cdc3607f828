package accounts

import (
	"context"
	"errors"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// How long a sign-in link and the session that it opens last.
const (
	SignInLife  = 7 * 24 * time.Hour
	SessionLife = 90 * 24 * time.Hour
)

// SignInPath is where a sign-in link points. Its token follows.
const SignInPath = "/signin/"

var (
	// ErrSignInUsed answers a sign-in link that is no longer good.
	ErrSignInUsed = domain.ErrUnauthorized.Errorf("this sign-in link was used or replaced, or has expired; " +
		"ask for a new one (the operator runs: feedme signin-link USER)")
	errJoined = domain.ErrForbidden.Errorf(
		"only the operator can make a link for someone who has joined: feedme signin-link USER")
)

// SignInLink makes a link for anyone if the operator asks. Users get one for themselves, and admins also
// for people who have yet to accept an invitation: an admin must not be able to read private feeds. A link
// for such a person is their invitation, and voids the one before.
// In a default team that has no users, the operator's request makes the first.
func (s *Service) SignInLink(
	ctx context.Context, caller auth.Caller, request wire.SignInRequest,
) (wire.SignInLink, error) {
	team, err := s.TeamOf(ctx, caller, request.Team)
	if err != nil {
		return wire.SignInLink{}, err
	}
	if caller.Operator && team.ID == domain.DefaultTeam {
		if _, err := s.EnsureFirstUser(ctx, request.User); err != nil {
			return wire.SignInLink{}, err
		}
	}
	user, err := s.findUser(ctx, team.ID, request.User)
	if err != nil {
		return wire.SignInLink{}, err
	}
	if user.Channel {
		return wire.SignInLink{}, domain.ErrInvalid.Errorf(
			"%s is a shared channel; sign in as one of its managers", user.Name)
	}
	if caller.User.ID == user.ID {
		return s.issueLink(ctx, caller, user)
	}
	user.Actor = caller.Actor() // who could use the link themselves
	made := audit.Event(user, domain.SignInLinkMade, "made a sign-in link for %s", user.Name)
	return s.issueLink(ctx, caller, user, made)
}

func (s *Service) issueLink(
	ctx context.Context, caller auth.Caller, user domain.User, events ...domain.Event,
) (wire.SignInLink, error) {
	wanted := domain.Token{Team: user.Team, Kind: domain.SignInToken, Owner: user.ID, Expires: s.Now().Add(SignInLife)}
	if caller.Operator {
		wanted.Holder = domain.OperatorHolder
	}
	link, secret := s.Store.NewToken(wanted)
	err := s.Store.IssueToken(ctx, link, func(user *domain.User, held []domain.Token) ([]domain.Token, error) {
		switch {
		case user.Invited && caller.Administers():
			return ofKind(held, domain.SignInToken), nil
		case caller.Operator || caller.User.ID == user.ID:
			return nil, nil
		}
		return nil, errJoined
	}, events...)
	if err != nil {
		return wire.SignInLink{}, err
	}
	return wire.SignInLink{User: user.Name, URL: s.BaseURL + SignInPath + secret, Expires: link.Expires}, nil
}

// SignIn trades the token of a sign-in link for the secret of a token of the wanted kind: a session for a
// browser, or an API token for the command line. A refusal leaves the link as it was.
func (s *Service) SignIn(ctx context.Context, linkSecret string, kind domain.TokenKind, name string) (string, error) {
	caller, err := s.Auth.Authenticate(ctx, linkSecret, domain.SignInToken)
	if errors.Is(err, domain.ErrUnauthorized) {
		return "", ErrSignInUsed
	}
	if err != nil {
		return "", err
	}
	byOperator := caller.Token.Holder == domain.OperatorHolder
	if kind == domain.APIToken && s.SSO.Required && !caller.User.Linked() && !byOperator {
		return "", auth.ErrMustLink
	}
	wanted := domain.Token{Team: caller.User.Team, Kind: kind, Owner: caller.User.ID, Holder: caller.Token.Holder}
	wanted.Name, err = edit.CleanName(name, "the token a name")
	if err != nil {
		return "", err
	}
	if kind == domain.SessionToken {
		wanted.Expires = s.Now().Add(SessionLife)
	}
	token, secret := s.Store.NewToken(wanted)
	err = s.Store.IssueToken(ctx, token, func(user *domain.User, held []domain.Token) ([]domain.Token, error) {
		if !slices.ContainsFunc(held, func(t domain.Token) bool { return t.ID == caller.Token.ID }) {
			return nil, ErrSignInUsed
		}
		if kind == domain.APIToken && len(ofKind(held, domain.APIToken)) >= maxTokens {
			return nil, errTooManyTokens
		}
		if user.Invited {
			user.Invited = false
			return ofKind(held, domain.SignInToken), nil // with any that an admin may still hold
		}
		return []domain.Token{caller.Token}, nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Sessions lists the browsers in which a person is signed in, the latest first.
func (s *Service) Sessions(ctx context.Context, user domain.User) ([]wire.Session, error) {
	sessions, err := s.tokens(ctx, user, domain.SessionToken)
	return listing.Map(sessions, func(t domain.Token) wire.Session {
		return wire.Session{ID: t.ID, Browser: t.Name, Created: t.Created, Expires: t.Expires}
	}), err
}

// SignOut ends one of a person's sessions.
func (s *Service) SignOut(ctx context.Context, user domain.User, id string) error {
	session, err := s.token(ctx, user, domain.SessionToken, id)
	if errors.Is(err, domain.ErrNotFound) {
		return domain.ErrNotFound.Errorf("that browser is not signed in")
	}
	if err != nil {
		return err
	}
	return s.Store.RevokeTokens(ctx, session)
}

// SignOutOthers ends every session of the caller but their present one, and voids their unused sign-in links.
func (s *Service) SignOutOthers(ctx context.Context, caller auth.Caller) error {
	held, err := s.Store.Tokens(ctx, caller.User.Team, caller.User.ID)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(held, func(t domain.Token) bool {
		return t.Kind != domain.SessionToken && t.Kind != domain.SignInToken || t.ID == caller.Token.ID
	})
	return s.Store.RevokeTokens(ctx, others...)
}
