package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// A channel's managers see its secrets: the address of its Atom feed, the thumbs in its messages, the secret that
// signs its webhooks, and the tokens of its inboxes. Those go on working for someone who stops managing it.
// Replacing them also locks out the channel's readers and senders until they have the new ones, so it is only
// offered: the channel is marked SecretsExposed until a manager has chosen.

// Secrets names the secrets that a person may hold, or those that a channel has. It shows none of them.
func (s *Service) Secrets(ctx context.Context, caller auth.Caller, team, named string) (wire.Secrets, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.Secrets{}, err
	}
	held, err := s.heldBy(ctx, user)
	return s.secretsView(held), err
}

// ReplaceSecrets replaces every secret of a channel, and shows the new ones.
func (s *Service) ReplaceSecrets(ctx context.Context, caller auth.Caller, team, named string) (wire.Secrets, error) {
	channel, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.Secrets{}, err
	}
	if !channel.Channel {
		return wire.Secrets{}, domain.ErrInvalid.Errorf("%s is a person; name a shared channel", channel.Name)
	}
	held, err := s.heldBy(ctx, channel)
	if err != nil {
		return wire.Secrets{}, err
	}
	replaced, err := s.replace(ctx, held, channel.ID)
	if err != nil {
		return wire.Secrets{}, err
	}
	return replaced, s.setExposed(ctx, channel, false)
}

// heldSecrets are the tokens of some inboxes, and the secrets of all the destinations of some channels.
type heldSecrets struct {
	inboxes  []domain.Source
	channels []domain.User
}

func (s *Service) heldBy(ctx context.Context, user domain.User) (heldSecrets, error) {
	inboxes, err := s.Inboxes.HeldBy(ctx, user)
	if err != nil {
		return heldSecrets{}, err
	}
	if user.Channel {
		return heldSecrets{inboxes: inboxes, channels: []domain.User{user}}, nil
	}
	channels, err := s.managedBy(ctx, user)
	for i := range channels {
		channels[i].Actor = user.Actor // who removes the person also replaces the secrets
	}
	return heldSecrets{inboxes: inboxes, channels: channels}, err
}

// managedBy returns the channels whose secrets a person can have seen. That is none if they never signed in.
func (s *Service) managedBy(ctx context.Context, person domain.User) ([]domain.User, error) {
	if person.Invited {
		return nil, nil
	}
	users, err := s.Store.Users(ctx, person.Team)
	return slices.DeleteFunc(users, func(other domain.User) bool { return !person.Manages(other) }), err
}

func (s *Service) secretsView(held heldSecrets) wire.Secrets {
	view := wire.Secrets{Inboxes: listing.Map(held.inboxes, s.Inboxes.View), Destinations: []wire.ChannelDestination{}}
	for _, channel := range held.channels {
		for _, d := range channel.Destinations {
			view.Destinations = append(view.Destinations, wire.ChannelDestination{
				Channel: channel.Name, ID: d.ID, Name: d.Name,
			})
		}
	}
	return view
}

// replace replaces secrets, and returns the new ones. The inboxes' new tokens count as the holder's.
func (s *Service) replace(ctx context.Context, held heldSecrets, holder string) (wire.Secrets, error) {
	replaced := wire.Secrets{Inboxes: []wire.Inbox{}, Destinations: []wire.ChannelDestination{}}
	for _, inbox := range held.inboxes {
		view, err := s.Inboxes.ReplaceTokenFor(ctx, inbox, holder)
		if errors.Is(err, domain.ErrNotFound) {
			continue // deleted just now
		}
		if err != nil {
			return wire.Secrets{}, fmt.Errorf("replacing the token of inbox %s: %w", inbox.ID, err)
		}
		replaced.Inboxes = append(replaced.Inboxes, view)
	}
	for _, channel := range held.channels {
		for _, d := range channel.Destinations {
			view, err := s.Destinations.ReplaceSecret(ctx, channel, d.ID)
			if errors.Is(err, domain.ErrNotFound) {
				continue
			}
			if err != nil {
				return wire.Secrets{}, fmt.Errorf("replacing the secret of destination %s: %w", d.ID, err)
			}
			replaced.Destinations = append(replaced.Destinations, wire.ChannelDestination{
				Channel: channel.Name, ID: d.ID, Name: d.Name, Secret: view.Secret, FeedURL: view.FeedURL,
			})
		}
	}
	return replaced, nil
}

// noteLostAccess marks the channels that someone managed before a change to a user, and does not after it.
func (s *Service) noteLostAccess(ctx context.Context, before, after domain.User) error {
	demoted := before.Admin && !after.Admin
	if !demoted && slices.Equal(before.Managers, after.Managers) {
		return nil
	}
	teammates, err := s.Store.Users(ctx, before.Team)
	if err != nil {
		return err
	}
	var lost []domain.User
	for _, other := range teammates {
		switch {
		case !before.Invited && before.Manages(other) && !after.Manages(other):
			lost = append(lost, other)
		case !other.Invited && other.Manages(before) && !other.Manages(after):
			return s.markExposed(ctx, []domain.User{after})
		}
	}
	return s.markExposed(ctx, lost)
}

// markExposed marks those of the channels that have any secrets.
func (s *Service) markExposed(ctx context.Context, channels []domain.User) error {
	for _, channel := range channels {
		inboxes, err := s.Inboxes.HeldBy(ctx, channel)
		if err != nil {
			return err
		}
		if len(inboxes)+len(channel.Destinations) == 0 {
			continue
		}
		if err := s.setExposed(ctx, channel, true); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) setExposed(ctx context.Context, channel domain.User, exposed bool) error {
	_, err := s.Store.UpdateUser(ctx, channel, func(u *domain.User) error {
		u.SecretsExposed = exposed
		return nil
	})
	if errors.Is(err, domain.ErrNotFound) {
		return nil // a channel that has just been erased has no secrets
	}
	return err
}
