package config

import (
	"context"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/destinations"
	"feedme/shared/service/feeds"
	"feedme/shared/wire"
)

// Export returns a user's set-up in a stable order, without secrets, the entries' defaults or what expires.
func (s *Service) Export(ctx context.Context, user domain.User) (wire.Config, error) {
	have, err := s.loadSetup(ctx, user)
	if err != nil {
		return wire.Config{}, err
	}
	config := wire.Config{
		Settings:     new(userSettings(user.Settings)),
		Destinations: destinationEntries(user),
		Feeds:        []wire.NewSubscription{},
		Inboxes:      []wire.InboxEntry{},
		Reader:       have.readerEntry(),
		Rules:        ruleEntries(user),
		Lists:        have.lists,
	}
	feedsAt := map[string]int{}
	for _, f := range have.following {
		feedsAt[f.view.URL]++
	}
	for _, f := range have.following {
		switch f.source.Kind {
		case domain.Feed:
			config.Feeds = append(config.Feeds, have.feedEntry(f, feedsAt[f.view.URL] > 1))
		case domain.Inbox:
			config.Inboxes = append(config.Inboxes, have.inboxEntry(f))
		}
	}
	slices.SortFunc(config.Feeds, func(a, b wire.NewSubscription) int {
		return strings.Compare(a.URL+a.Source, b.URL+b.Source)
	})
	slices.SortFunc(config.Inboxes, func(a, b wire.InboxEntry) int {
		return strings.Compare(a.Name+a.Source, b.Name+b.Source)
	})
	return config, nil
}

func destinationEntries(user domain.User) []wire.NewDestination {
	sorted := slices.SortedFunc(slices.Values(user.Destinations), func(a, b domain.Destination) int {
		return strings.Compare(a.Name, b.Name)
	})
	entries := []wire.NewDestination{}
	taken := map[string]bool{}
	for _, d := range sorted {
		// Two names may differ only in what a variable cannot have.
		stem := d.Name
		if taken[variable("destination", stem)] {
			stem += "_" + domain.HashID(4, d.Name)
		}
		taken[variable("destination", stem)] = true

		if d.URL != "" && d.Kind != domain.Email {
			d.URL = variable("destination", stem)
		}
		if d.SigningSecret != "" {
			d.SigningSecret = variable("signing", stem)
		}
		d.Headers = maps.Clone(d.Headers)
		for name := range d.Headers {
			d.Headers[name] = variable("header", stem, name)
		}
		entry := wire.NewDestination{Kind: d.Kind}
		entry.DestinationChange = destinationDifference(destinations.New(d.Kind), d)
		entry.Name = &d.Name
		entries = append(entries, entry)
	}
	return entries
}

func ruleEntries(user domain.User) []wire.RuleChange {
	entries := []wire.RuleChange{}
	for _, r := range user.Rules {
		if r.Expires.IsZero() {
			r.Destinations = user.Existing(r.Destinations)
			entry := difference(ruleSettings(domain.Rule{}), ruleSettings(r))
			entry.Destinations = byName(user, entry.Destinations)
			entries = append(entries, entry)
		}
	}
	return entries
}

func (have setup) followingEntry(f followed) wire.SubscriptionChange {
	defaults := followingSettings(feeds.NewSubscription(have.user), domain.Source{})
	entry := difference(defaults, followingSettings(f.sub, f.source))
	entry.Destinations = byName(have.user, entry.Destinations)
	return entry
}

// feedEntry names the source too where the address is not enough: if the user cannot see all of it, or if it has a
// twin, which is another of their feeds at the same address.
func (have setup) feedEntry(f followed, hasTwin bool) wire.NewSubscription {
	entry := wire.NewSubscription{
		URL:                exportedAddress(f.view),
		Private:            f.view.Private,
		SubscriptionChange: have.followingEntry(f),
	}
	entry.Shared = f.view.Shared
	if f.view.URLMasked || hasTwin {
		entry.Source = f.source.ID
	}
	if f.view.Credentials {
		entry.Credentials = &wire.Credentials{Headers: map[string]string{}}
		for _, name := range f.view.Headers {
			entry.Credentials.Headers[name] = privateVariable(f.view.URL, name)
		}
	}
	return entry
}

func (have setup) inboxEntry(f followed) wire.InboxEntry {
	entry := wire.InboxEntry{Name: f.source.Title, SubscriptionChange: have.followingEntry(f)}
	if len(have.inboxesNamed(entry.Name)) != 1 {
		entry.Source = f.source.ID
	}
	return entry
}
