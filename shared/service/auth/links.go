package auth

import (
	"context"
	"errors"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

// Visitor is whoever holds a signed link. They may see and rate its subject as its user, and no more.
type Visitor struct {
	link.Link
	User domain.User
	// OneTap says that the link's page may submit itself.
	OneTap bool
	// LinkKey is the destination's key that signed the link.
	LinkKey string
}

// ErrBadLink answers a signed link that does not verify.
var ErrBadLink = domain.ErrNotFound.Errorf(
	"this link is damaged or was revoked; you can still rate the alert in your history")

// Visit checks the token of a signed link.
func (s *Service) Visit(ctx context.Context, token string) (Visitor, error) {
	claims, ok := link.Parse(token)
	if !ok {
		return Visitor{}, ErrBadLink
	}
	user, err := s.Store.User(ctx, claims.Team, claims.User)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return Visitor{}, err
	}
	destination, ok := Signer(user, claims, token)
	if !ok {
		return Visitor{}, ErrBadLink
	}
	return Visitor{Link: claims, User: user, OneTap: destination.OneTap, LinkKey: destination.LinkKey}, nil
}

// Signer returns the user's destination that a token names, and whether that destination's key signed the token.
func Signer(user domain.User, claims link.Link, token string) (domain.Destination, bool) {
	destination, ok := user.Destination(claims.Destination)
	return destination, ok && claims.Verify(token, destination.LinkKey)
}
