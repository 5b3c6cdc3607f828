package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/store/table"
)

// A person's link to the company's provider is one of their tokens, so it is backed up and erased with the others.

// IdentityToken returns the token that links a person to an identity at the provider. It is not stored yet.
func (s *Store) IdentityToken(person domain.User, identity string) domain.Token {
	return domain.Token{Team: person.Team, ID: identity, Kind: domain.IdentityToken, Owner: person.ID, Created: s.now()}
}

// LinkedUser returns the person, in whichever team, who is linked to an identity.
func (s *Store) LinkedUser(ctx context.Context, identity string) (person domain.User, found bool, err error) {
	teams, err := list[string](ctx, s, whole(teamList))
	if err != nil {
		return domain.User{}, false, err
	}
	key := func(team string) table.Key { return tokenKey(team, identity) }
	links, err := getMap[string, domain.Token](ctx, s, table.Strong, teams, key)
	if err != nil {
		return domain.User{}, false, err
	}
	for _, link := range links {
		user, err := lookup[domain.User](ctx, s, userKey(link.Team, link.Owner))
		if err != nil || user.Exists() { // a deleted user's link stays until they are erased
			return user.Value, user.Exists(), err
		}
	}
	return domain.User{}, false, nil
}

// Join adds a person who is linked to an identity, and returns them with their id. If another request has just done
// so, it returns the person that that one added.
func (s *Store) Join(ctx context.Context, newcomer domain.User, identity string) (domain.User, error) {
	if err := s.notRestoring(ctx); err != nil {
		return domain.User{}, err
	}
	var person domain.User
	err := Retry(ctx, MaxTries, func() error {
		link, err := lookup[domain.Token](ctx, s, tokenKey(newcomer.Team, identity))
		if err != nil {
			return err
		}
		var found bool
		person, found, err = s.LinkedUser(ctx, identity)
		if err != nil || found {
			return err
		}
		person = newcomer
		person.ID = newUserID()
		person.Actor = person.AsActor()
		enrolment, err := s.enrol(ctx, person)
		if err != nil {
			return err
		}
		joined := s.logged(person.Team, audit.Event(person, domain.UserJoined, "joined by the company's sign-in"))
		return s.commit(ctx, append(joined,
			enrolment,
			putIf(table.Absent, userKey(person.Team, person.ID), person),
			putIf(link.unchanged(), tokenKey(person.Team, identity), s.IdentityToken(person, identity)),
		)...)
	})
	return person, err
}
