package feeds

import (
	"cmp"
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/internal/webaddr"
	"feedme/shared/service/internal/edit"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

// feedWish is the feed that a user asks for by its address.
type feedWish struct {
	user domain.User
	// source has the address as it was typed, tidied, and no id or owner yet.
	source domain.Source
	// change has any user and password that were in the address among its credentials.
	change wire.SubscriptionChange
	// private is set if the user said so or gave credentials.
	private bool
}

// wishFor checks an address that a user typed.
func (s *Service) wishFor(user domain.User, typed string, change wire.SubscriptionChange) (feedWish, error) {
	address, err := feed.Address(typed)
	if err != nil {
		return feedWish{}, err
	}
	u, err := outbound.CheckURL(address, s.AllowPrivate)
	if err != nil {
		return feedWish{}, err
	}
	var credentials wire.Credentials
	edit.Set(&credentials, change.Credentials)
	if u.User != nil {
		password, _ := u.User.Password()
		credentials.Username = cmp.Or(credentials.Username, u.User.Username())
		credentials.Password = cmp.Or(credentials.Password, password)
		u.User = nil
		address = u.String()
	}
	change.Credentials = nil
	if !credentials.IsEmpty() {
		change.Credentials = &credentials
	}
	source := domain.Source{Team: user.Team, Kind: domain.Feed, Title: u.Hostname(), URL: address}
	return feedWish{user: user, source: source, change: change, private: change.Credentials != nil}, nil
}

// wantsPrivate reports whether a new feed at an address would be the user's alone.
func (w feedWish) wantsPrivate(address string) bool {
	mayHoldKey := webaddr.MayHoldKey(address) || webaddr.MayHoldKey(w.source.URL) // a private page names a private feed
	return w.private || mayHoldKey && !w.change.Shared
}

// applyTo gives a feed the settings that came with its address.
func (w feedWish) applyTo(source *domain.Source) error {
	if !webaddr.MayHoldKey(source.URL) {
		source.Open = true // the user has just given this address, and it is no secret
	}
	return ApplyFeed(source, w.change)
}

// locate returns the feed that a wish stands for at an address. That is one which the team has there, or at an
// address that it formerly had, or else a new one.
func (s *Service) locate(
	ctx context.Context, wish feedWish, subs map[string]domain.Subscription, address string, formerly ...string,
) (domain.Source, error) {
	known, err := s.feedsAt(ctx, wish.user, append(formerly, address)...)
	if err != nil {
		return domain.Source{}, err
	}
	return known.resolve(wish, subs, address, formerly...)
}

// knownFeeds are feeds of a team.
type knownFeeds struct {
	byAddress map[string]domain.Source // by AddressID
	byID      map[string]domain.Source
}

// feedsAt reads the feeds that have or first had one of the addresses, be they shared or the user's own.
func (s *Service) feedsAt(ctx context.Context, user domain.User, addresses ...string) (knownFeeds, error) {
	var ids []string
	for _, address := range addresses {
		ids = append(ids, addressID(user.Team, "", address), addressID(user.Team, user.ID, address))
	}
	sources, err := s.Store.FeedsAt(ctx, user.Team, ids)
	if err != nil {
		return knownFeeds{}, fmt.Errorf("looking for a feed of team %s: %w", user.Team, err)
	}
	return knownAmong(sources), nil
}

func addressID(team, owner, address string) string {
	return domain.Source{Team: team, Owner: owner, URL: address}.AddressID()
}

func knownAmong(sources []domain.Source) knownFeeds {
	known := knownFeeds{byAddress: map[string]domain.Source{}, byID: map[string]domain.Source{}}
	for _, source := range sources {
		known.add(source)
	}
	return known
}

func (k knownFeeds) add(source domain.Source) {
	k.byAddress[source.AddressID()] = source
	k.byID[source.ID] = source
}

// at returns the feed of an owner at an address, or one that its publisher has moved from there.
func (k knownFeeds) at(team, owner, address string) (domain.Source, bool) {
	id := addressID(team, owner, address)
	if source, ok := k.byAddress[id]; ok {
		return source, true
	}
	source, ok := k.byID[id]
	return source, ok && !source.Readdressed
}

// resolve is locate among known feeds. A user never gets both a shared and a private feed at one address.
func (k knownFeeds) resolve(
	wish feedWish, subs map[string]domain.Subscription, address string, formerly ...string,
) (domain.Source, error) {
	user := wish.user
	for _, candidate := range append([]string{address}, formerly...) {
		if own, ok := k.at(user.Team, user.ID, candidate); ok {
			return own, nil
		}
		shared, ok := k.at(user.Team, "", candidate)
		if !ok {
			continue
		}
		_, followed := subs[shared.ID]
		switch {
		case followed && wish.private:
			return domain.Source{}, errFollowedAsShared
		case followed, !wish.private && (!webaddr.HasHiddenKey(shared) || wish.change.Shared):
			return shared, nil
		}
	}

	source := wish.source
	source.URL = address
	if wish.wantsPrivate(address) {
		source.Owner = user.ID
	}
	source.Open = true
	source.ID = source.AddressID()
	if _, taken := k.byID[source.ID]; taken { // by a feed that a user has moved elsewhere
		source.ID = domain.RandomID(len(source.ID))
	}
	return source, nil
}
