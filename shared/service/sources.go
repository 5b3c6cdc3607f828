package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

func healthOf(source domain.Source) wire.Health {
	poll := source.Poll
	health := wire.Health{State: wire.StateOK, Error: poll.Error, FailingSince: poll.FailingSince, LastEntry: poll.LastEntry}
	switch {
	case poll.Gone:
		health.State = wire.StateGone
	case poll.Failures > 0:
		health.State = wire.StateFailing
	case source.Kind == domain.Feed && poll.Succeeded.IsZero():
		health.State = wire.StateWaiting
	}
	return health
}

func visible(source domain.Source, user domain.User) bool {
	return source.Owner == "" || source.Owner == user.ID
}

func maskedURL(source domain.Source) string { return outbound.Mask(source.URL) }

// Sources lists what the team shares, and the user's own private feeds, by title.
func (s *Service) Sources(ctx context.Context, user domain.User) ([]wire.Source, error) {
	sources, err := s.store.Sources(ctx, user.Team)
	if err != nil {
		return nil, err
	}
	subs, err := s.subscriptionsBySource(ctx, user)
	sources = slices.DeleteFunc(sources, func(source domain.Source) bool { return !visible(source, user) })
	slices.SortFunc(sources, func(a, b domain.Source) int {
		return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
	})
	return views(sources, func(source domain.Source) wire.Source {
		_, subscribed := subs[source.ID]
		return wire.Source{ID: source.ID, Kind: source.Kind, Title: source.Title, URL: maskedURL(source), Private: source.Owner != "", Subscribed: subscribed, Health: healthOf(source)}
	}), err
}

const maxHeaderBytes = 8 << 10

// headersOf returns the request headers that carry a feed's credentials.
func headersOf(c wire.Credentials) (map[string]string, error) {
	headers, size := map[string]string{}, 0
	for name, value := range c.Headers {
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, domain.ErrInvalid.Errorf("a header needs a name without spaces or colons, and a value on one line")
		}
		headers[http.CanonicalHeaderKey(name)] = value
		size += len(name) + len(value)
	}
	if size > maxHeaderBytes {
		return nil, domain.ErrInvalid.Errorf("a feed's headers hold at most 8 KiB")
	}
	if c.Username != "" || c.Password != "" {
		headers["Authorization"] = "Basic " + base64.StdEncoding.EncodeToString([]byte(c.Username+":"+c.Password))
	}
	return headers, nil
}

// HeadersHash is a Subscription's HeadersHash for these credentials.
func HeadersHash(source string, c wire.Credentials) string {
	headers, _ := headersOf(c) // credentials that would be refused equal none that were accepted
	return domain.HashID(16, source, fmt.Sprintf("%q", headers))
}

// feedSource describes the feed at an address that a user typed. Any credential makes it private.
func (s *Service) feedSource(user domain.User, typed string, credentials wire.Credentials, private bool) (domain.Source, error) {
	address, err := feed.Address(typed)
	if err != nil {
		return domain.Source{}, err
	}
	u, err := outbound.CheckURL(address, s.allowPrivate)
	if err != nil {
		return domain.Source{}, err
	}
	if u.User != nil {
		password, _ := u.User.Password()
		credentials.Username, credentials.Password = cmp.Or(credentials.Username, u.User.Username()), cmp.Or(credentials.Password, password)
		u.User = nil
		address = u.String()
	}
	headers, err := headersOf(credentials)
	source := domain.Source{Team: user.Team, Kind: domain.Feed, Title: u.Hostname(), Headers: headers}
	if private || len(headers) > 0 {
		source.Owner = user.ID
	}
	return locate(source, address), err
}

// locate gives a feed its address, and the id by which a team shares it.
func locate(source domain.Source, address string) domain.Source {
	source.URL = address
	source.ID = source.AddressID()
	return source
}

// knownFeeds are feeds of a team by their AddressID.
type knownFeeds map[string]domain.Source

// knownAt reads the feeds at some addresses, be they shared or the user's own.
func (s *Service) knownAt(ctx context.Context, user domain.User, addresses ...string) (knownFeeds, error) {
	var ids []string
	for _, address := range addresses {
		for _, owner := range []string{"", user.ID} {
			ids = append(ids, domain.Source{Team: user.Team, Owner: owner, URL: address}.AddressID())
		}
	}
	sources, err := s.store.FeedsAt(ctx, user.Team, ids)
	return knownAmong(sources), err
}

func knownAmong(sources []domain.Source) knownFeeds {
	known := make(knownFeeds, len(sources))
	for _, source := range sources {
		known[source.AddressID()] = source
	}
	return known
}

// resolve gives a feed the id under which the team has it already, if it does. A feed that the user
// keeps private stays so.
func (k knownFeeds) resolve(user domain.User, source domain.Source) domain.Source {
	for _, owner := range []string{user.ID, source.Owner} {
		if existing, ok := k[locate(domain.Source{Team: source.Team, Owner: owner}, source.URL).ID]; ok {
			source.ID, source.Owner = existing.ID, owner
			break
		}
	}
	return source
}

func (k knownFeeds) has(source domain.Source) bool { return k[source.AddressID()].ID != "" }

// shared returns the feed that the team shares at an address, if there is one.
func (k knownFeeds) shared(team, address string) domain.Source {
	return k[locate(domain.Source{Team: team}, address).ID]
}
