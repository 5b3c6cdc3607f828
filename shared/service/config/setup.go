package config

import (
	"context"
	"fmt"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// setup is what a deployment has for one user.
type setup struct {
	user      domain.User
	following []followed
	inboxes   []wire.Inbox
	lists     map[string][]string
	// reader is nil if none is connected.
	reader *domain.Reader
}

// followed is a subscription with its source.
type followed struct {
	sub    domain.Subscription
	source domain.Source
	view   wire.Subscription
}

func (s *Service) loadSetup(ctx context.Context, user domain.User) (setup, error) {
	have := setup{user: user, lists: map[string][]string{}}
	subs, err := s.Store.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return have, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	all, err := s.Store.Sources(ctx, user.Team)
	if err != nil {
		return have, fmt.Errorf("listing the sources of team %s: %w", user.Team, err)
	}
	sources := map[string]domain.Source{}
	for _, source := range all {
		sources[source.ID] = source
		if source.Kind == domain.Inbox {
			have.inboxes = append(have.inboxes, wire.Inbox{ID: source.ID, Name: source.Title})
		}
	}
	for _, sub := range subs {
		sub.Destinations = user.Existing(sub.Destinations)
		source := sources[sub.Source]
		have.following = append(have.following, followed{sub, source, s.Feeds.View(user, sub, source)})
	}
	for _, ref := range user.Lists {
		list, err := s.Store.List(ctx, user, ref.Name)
		if err != nil {
			return have, fmt.Errorf("reading list %s of user %s: %w", ref.Name, user.ID, err)
		}
		have.lists[ref.Name] = list.Items
	}
	have.reader, err = s.loadReader(ctx, have)
	return have, err
}

// followed returns the subscription to a source, which is zero if there is none.
func (have setup) followed(source string) followed {
	for _, f := range have.following {
		if f.sub.Source == source {
			return f
		}
	}
	return followed{}
}

// inboxesNamed returns the ids of the team's inboxes with a name, which need not be unique.
func (have setup) inboxesNamed(name string) []string {
	var ids []string
	for _, inbox := range have.inboxes {
		if strings.EqualFold(inbox.Name, name) {
			ids = append(ids, inbox.ID)
		}
	}
	return ids
}
