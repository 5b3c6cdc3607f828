package service

import (
	"cmp"
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

const maxTokens = 50

func (s *Service) tokens(ctx context.Context, team, owner string, kind domain.TokenKind) ([]domain.Token, error) {
	tokens, err := s.store.Tokens(ctx, team, owner)
	return slices.DeleteFunc(tokens, func(t domain.Token) bool { return t.Kind != kind }), err
}

func (s *Service) revoke(ctx context.Context, team, owner string, kind domain.TokenKind) error {
	tokens, err := s.tokens(ctx, team, owner, kind)
	if err != nil {
		return err
	}
	return s.store.RevokeTokens(ctx, tokens...)
}

func tokenView(t domain.Token) wire.Token {
	return wire.Token{ID: t.ID, Name: t.Name, Created: t.Created}
}

// Tokens lists a user's API tokens.
func (s *Service) Tokens(ctx context.Context, user domain.User) ([]wire.Token, error) {
	tokens, err := s.tokens(ctx, user.Team, user.ID, domain.APIToken)
	return views(tokens, tokenView), err
}

// CreateToken makes an API token.
func (s *Service) CreateToken(ctx context.Context, user domain.User, request wire.Named) (wire.Token, error) {
	name, err := cleanName(request.Name, "the token a name")
	if err != nil {
		return wire.Token{}, err
	}
	if user.Channel {
		return wire.Token{}, domain.ErrInvalid.Errorf("a shared channel has no tokens; its managers act for it with their own")
	}
	existing, err := s.Tokens(ctx, user)
	if err != nil {
		return wire.Token{}, err
	}
	if len(existing) >= maxTokens {
		return wire.Token{}, domain.ErrInvalid.Errorf("a user has at most %d API tokens; delete one first", maxTokens)
	}
	token, secret, err := s.store.IssueToken(ctx, domain.Token{Team: user.Team, Kind: domain.APIToken, Owner: user.ID, Name: name})
	view := tokenView(token)
	view.Token = secret
	return view, err
}

func (s *Service) token(ctx context.Context, user domain.User, id string) (domain.Token, error) {
	tokens, err := s.tokens(ctx, user.Team, user.ID, domain.APIToken)
	if i := slices.IndexFunc(tokens, func(t domain.Token) bool { return t.ID == id }); i >= 0 {
		return tokens[i], nil
	}
	return domain.Token{}, cmp.Or(err, domain.ErrNotFound.Errorf("there is no such token; check the id"))
}

// RenameToken changes the name of an API token.
func (s *Service) RenameToken(ctx context.Context, user domain.User, id string, request wire.Named) (wire.Token, error) {
	token, err := s.token(ctx, user, id)
	if err == nil {
		token.Name, err = cleanName(request.Name, "the token a name")
	}
	if err != nil {
		return wire.Token{}, err
	}
	return tokenView(token), s.store.RenameToken(ctx, token, token.Name)
}

// DeleteToken revokes an API token.
func (s *Service) DeleteToken(ctx context.Context, user domain.User, id string) error {
	token, err := s.token(ctx, user, id)
	if err != nil {
		return err
	}
	return s.store.RevokeTokens(ctx, token)
}
