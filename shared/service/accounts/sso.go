package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/internal/text"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/edit"
	"feedme/shared/sso"
)

// CompanySession is the outcome of a sign-in at the company's provider.
type CompanySession struct {
	Secret string
	Person domain.User
	// Joined is set if the person's account was made just now.
	Joined bool
}

// SignInAs opens a session for the person who is linked to an identity, or else for a new one. It never looks for a
// user by name or address: those can be changed, or pass to someone else.
func (s *Service) SignInAs(ctx context.Context, identity sso.Identity, browser string) (CompanySession, error) {
	person, known, err := s.Store.LinkedUser(ctx, identity.ID)
	if err == nil && !known {
		person, err = s.join(ctx, identity)
	}
	if err != nil {
		return CompanySession{}, err
	}
	session, secret := s.Store.NewToken(domain.Token{
		Team:    person.Team,
		Kind:    domain.SessionToken,
		Owner:   person.ID,
		Name:    browser,
		Expires: s.Now().Add(s.SSO.SessionLife),
	})
	err = s.Store.IssueToken(ctx, session, func(user *domain.User, _ []domain.Token) ([]domain.Token, error) {
		user.Vouched = s.Now()
		return nil, nil
	})
	return CompanySession{Secret: secret, Person: person, Joined: !known}, err
}

// join adds a newcomer, who is never an admin, under the first of their names that is free.
func (s *Service) join(ctx context.Context, identity sso.Identity) (domain.User, error) {
	team, err := s.TeamOf(ctx, auth.Caller{Operator: true}, identity.Team)
	if errors.Is(err, domain.ErrNotFound) {
		return domain.User{}, domain.ErrInvalid.Errorf(
			"you are to join the team %q, which does not exist; tell whoever runs this FeedMe", identity.Team)
	}
	if err != nil {
		return domain.User{}, err
	}
	newcomer := domain.User{Team: team.ID, Created: s.Now(), Vouched: s.Now(), Settings: domain.DefaultSettings()}
	lastResort := fmt.Sprintf("%s %s", text.Shorten(identity.Names[0], edit.MaxName/2), domain.RandomID(4))
	var person domain.User
	for _, name := range append(slices.Clone(identity.Names), lastResort) {
		newcomer.Name = text.Shorten(text.Line(name), edit.MaxName)
		person, err = s.Store.Join(ctx, newcomer, identity.ID)
		if !errors.Is(err, domain.ErrExists) {
			break
		}
	}
	return person, err
}

// Link lets a person who is signed in use an identity from now on, in place of any earlier one.
func (s *Service) Link(ctx context.Context, person domain.User, identity sso.Identity) error {
	holder, taken, err := s.Store.LinkedUser(ctx, identity.ID)
	if err != nil {
		return err
	}
	if taken && (holder.Team != person.Team || holder.ID != person.ID) {
		return domain.ErrExists.Errorf("that company account already signs in as %q here; to use it for %q instead, "+
			"sign in with it in a private window, delete that account under Settings, and then link again",
			holder.Name, person.Name)
	}
	replaceOthers := func(user *domain.User, held []domain.Token) ([]domain.Token, error) {
		user.Vouched = s.Now()
		isThisOne := func(link domain.Token) bool { return link.ID == identity.ID }
		return slices.DeleteFunc(ofKind(held, domain.IdentityToken), isThisOne), nil
	}
	person.Actor = person.AsActor()
	linked := audit.Event(person, domain.UserLinked, "linked their account to the company's sign-in")
	return s.Store.IssueToken(ctx, s.Store.IdentityToken(person, identity.ID), replaceOthers, linked)
}
