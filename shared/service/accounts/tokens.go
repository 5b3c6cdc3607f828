package accounts

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

const maxTokens = 50

var errTooManyTokens = domain.ErrInvalid.Errorf("a user has at most %d API tokens; delete one first", maxTokens)

// Tokens lists a user's API tokens, the latest first.
func (s *Service) Tokens(ctx context.Context, user domain.User) ([]wire.Token, error) {
	tokens, err := s.tokens(ctx, user, domain.APIToken)
	return listing.Map(tokens, tokenView), err
}

// CreateToken makes an API token.
func (s *Service) CreateToken(ctx context.Context, user domain.User, request wire.Named) (wire.Token, error) {
	name, err := edit.CleanName(request.Name, "the token a name")
	if err != nil {
		return wire.Token{}, err
	}
	if user.Channel {
		return wire.Token{}, domain.ErrInvalid.Errorf(
			"a shared channel has no tokens; its managers act for it with their own")
	}
	token, secret := s.Store.NewToken(domain.Token{Team: user.Team, Kind: domain.APIToken, Owner: user.ID, Name: name})
	err = s.Store.IssueToken(ctx, token, func(_ *domain.User, held []domain.Token) ([]domain.Token, error) {
		if len(ofKind(held, domain.APIToken)) >= maxTokens {
			return nil, errTooManyTokens
		}
		return nil, nil
	})
	if err != nil {
		return wire.Token{}, err
	}
	view := tokenView(token)
	view.Token = secret
	return view, nil
}

// RenameToken changes the name of an API token.
func (s *Service) RenameToken(
	ctx context.Context, user domain.User, id string, request wire.Named,
) (wire.Token, error) {
	token, err := s.token(ctx, user, domain.APIToken, id)
	if err != nil {
		return wire.Token{}, err
	}
	token.Name, err = edit.CleanName(request.Name, "the token a name")
	if err != nil {
		return wire.Token{}, err
	}
	return tokenView(token), s.Store.RenameToken(ctx, token, token.Name)
}

// DeleteToken revokes an API token.
func (s *Service) DeleteToken(ctx context.Context, user domain.User, id string) error {
	token, err := s.token(ctx, user, domain.APIToken, id)
	if err != nil {
		return err
	}
	return s.Store.RevokeTokens(ctx, token)
}

func tokenView(t domain.Token) wire.Token {
	return wire.Token{ID: t.ID, Name: t.Name, Created: t.Created}
}

// tokens lists a user's tokens of one kind, the latest first.
func (s *Service) tokens(ctx context.Context, user domain.User, kind domain.TokenKind) ([]domain.Token, error) {
	held, err := s.Store.Tokens(ctx, user.Team, user.ID)
	slices.SortFunc(held, func(a, b domain.Token) int { return b.Created.Compare(a.Created) })
	return ofKind(held, kind), err
}

func (s *Service) token(ctx context.Context, user domain.User, kind domain.TokenKind, id string) (domain.Token, error) {
	tokens, err := s.tokens(ctx, user, kind)
	if err != nil {
		return domain.Token{}, err
	}
	for _, token := range tokens {
		if token.ID == id {
			return token, nil
		}
	}
	return domain.Token{}, domain.ErrNotFound.Errorf("there is no such token; check the id")
}

func ofKind(tokens []domain.Token, kind domain.TokenKind) []domain.Token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t domain.Token) bool { return t.Kind != kind })
}
