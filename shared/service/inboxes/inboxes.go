// Package inboxes manages a team's inboxes and their tokens, and accepts the alerts that apps push to them.
package inboxes

import (
	"context"
	"errors"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/service/auth"
	"feedme/shared/service/feeds"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/source/inbound"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service manages inboxes and accepts pushes.
type Service struct {
	Store   *store.Store
	Ingest  *ingest.Step
	Now     func() time.Time
	BaseURL string

	Auth  *auth.Service
	Feeds *feeds.Service
}

// View shows an inbox without its secrets.
func (s *Service) View(source domain.Source) wire.Inbox {
	return wire.Inbox{
		ID:       source.ID,
		Name:     source.Title,
		URL:      s.BaseURL + "/v1/inboxes/" + source.ID + "/alerts",
		Mapping:  source.Mapping,
		Refusing: isRefusing(source),
	}
}

// Create makes an inbox. Nobody is subscribed to it yet.
func (s *Service) Create(ctx context.Context, user domain.User, request wire.Named) (wire.Inbox, error) {
	name, err := edit.CleanName(request.Name, "the inbox a name")
	if err != nil {
		return wire.Inbox{}, err
	}
	// The id carries the team, because GitHub sends no token that could.
	id := user.Team + "-" + domain.RandomID(8)
	inbox := domain.Source{Team: user.Team, ID: id, Kind: domain.Inbox, Title: name, Creator: user.ID}
	view, token := s.newInboxToken(inbox, user.ID)
	inbox.Secret = view.Secret
	return view, s.Store.CreateInbox(ctx, inbox, token)
}

// newInboxToken makes a token and a secret, which are not stored yet, and the view that shows them to their holder.
func (s *Service) newInboxToken(inbox domain.Source, holder string) (wire.Inbox, domain.Token) {
	token, secret := s.Store.NewToken(domain.Token{
		Team: inbox.Team, Kind: domain.InboxToken, Owner: inbox.ID, Holder: holder,
	})
	view := s.View(inbox)
	view.Token = secret
	view.Secret = domain.RandomID(40)
	return view, token
}

// List lists the team's inboxes.
func (s *Service) List(ctx context.Context, user domain.User) ([]wire.Inbox, error) {
	sources, err := s.Store.Sources(ctx, user.Team)
	inboxes := slices.DeleteFunc(sources, func(source domain.Source) bool { return source.Kind != domain.Inbox })
	return listing.Map(inboxes, s.View), err
}

var errNoInbox = domain.ErrNotFound.Errorf("there is no such inbox; check the id")

func (s *Service) inbox(ctx context.Context, team, id string) (domain.Source, error) {
	source, err := s.Store.Source(ctx, team, id)
	if errors.Is(err, domain.ErrNotFound) || err == nil && source.Value.Kind != domain.Inbox {
		return domain.Source{}, errNoInbox
	}
	return source.Value, err
}

// managedInbox finds an inbox that the user may change: as its creator, as an admin, or as anyone once
// the creator has left.
func (s *Service) managedInbox(ctx context.Context, user domain.User, id string) (domain.Source, error) {
	source, err := s.inbox(ctx, user.Team, id)
	if err != nil || user.Admin || source.Creator == user.ID {
		return source, err
	}
	creator, err := s.Store.User(ctx, user.Team, source.Creator)
	if errors.Is(err, domain.ErrNotFound) {
		return source, nil
	}
	if err != nil {
		return source, err
	}
	return source, domain.ErrForbidden.Errorf("only %s, who made this inbox, or an admin can change it", creator.Name)
}

// Manages reports whether a user may change an inbox.
func (s *Service) Manages(ctx context.Context, user domain.User, id string) (bool, error) {
	_, err := s.managedInbox(ctx, user, id)
	if errors.Is(err, domain.ErrForbidden) {
		return false, nil
	}
	return err == nil, err
}

// Change changes an inbox's name or its mapping.
func (s *Service) Change(
	ctx context.Context, user domain.User, id string, change wire.InboxChange,
) (wire.Inbox, error) {
	old, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return wire.Inbox{}, err
	}
	apply := func(inbox *domain.Source) error {
		edit.Set(&inbox.Mapping, change.Mapping)
		if err := inbound.CheckMapping(inbox.Mapping); err != nil {
			return err
		}
		return edit.SetName(&inbox.Title, change.Name, "the inbox a name")
	}
	trial := old // so that no rule is changed if any of it is refused
	if err := apply(&trial); err != nil {
		return wire.Inbox{}, err
	}
	if trial.Title != old.Title {
		if err := s.Store.CheckInboxName(ctx, trial); err != nil {
			return wire.Inbox{}, err
		}
		if err := s.keepRulesOnInbox(ctx, old); err != nil {
			return wire.Inbox{}, err
		}
	}
	inbox, err := s.Store.UpdateInbox(ctx, user.Team, id, apply)
	if err != nil {
		return wire.Inbox{}, err
	}
	if err := s.checkMended(ctx, inbox); err != nil {
		return wire.Inbox{}, err
	}
	inbox, err = s.inbox(ctx, user.Team, id) // it may have just been marked as working
	return s.View(inbox), err
}

// ReplaceToken gives an inbox a new token and secret, and revokes the old ones.
func (s *Service) ReplaceToken(ctx context.Context, user domain.User, id string) (wire.Inbox, error) {
	inbox, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return wire.Inbox{}, err
	}
	return s.ReplaceTokenFor(ctx, inbox, user.ID)
}

// ReplaceTokenFor is ReplaceToken for a caller who has checked the right to it. The holder is the id of
// whoever will be shown the token.
func (s *Service) ReplaceTokenFor(ctx context.Context, inbox domain.Source, holder string) (wire.Inbox, error) {
	view, token := s.newInboxToken(inbox, holder)
	return view, s.Store.ReplaceInboxToken(ctx, token, view.Secret)
}

// Delete removes an inbox and every subscription to it. Its alerts stay in the history.
func (s *Service) Delete(ctx context.Context, user domain.User, id string) error {
	source, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return err
	}
	return s.Store.DeleteInbox(ctx, source.Team, source.ID)
}
