package feeds

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/service/internal/edit"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

// ChangesFeed reports whether a change has a part that belongs to the feed, and not to the user's subscription.
func ChangesFeed(change wire.SubscriptionChange) bool {
	return change.Address != nil || change.Credentials != nil || change.UserAgent != nil ||
		change.Interval != nil || change.Shared
}

// ErrNotPolled refuses a feed's setting for an inbox.
var ErrNotPolled = domain.ErrInvalid.Errorf("an inbox is not polled, so it has no address, interval or credentials")

// changeFeed applies the part of a change that belongs to the feed, and so holds for all who follow it.
// A new address or new credentials are tried first, and are saved only if the feed can then be read.
func (s *Service) changeFeed(
	ctx context.Context, user domain.User, sub domain.Subscription, change wire.SubscriptionChange,
) error {
	if !ChangesFeed(change) {
		return nil
	}
	stored, err := s.Store.Source(ctx, user.Team, sub.Source)
	if err != nil {
		return err
	}
	source := stored.Value
	switch {
	case source.Kind == domain.ReaderFeed:
		return errReadersFeed
	case source.Kind == domain.Inbox:
		return ErrNotPolled
	case change.Address != nil:
		return s.readdress(ctx, user, sub, source, change)
	case change.Shared && !knowsAddress(sub, source):
		return domain.ErrForbidden.Errorf("only someone who gave this feed's address can share it")
	case change.Shared:
		if err := s.checkAddressIsFree(ctx, user, source, "", source.URL); err != nil {
			return err
		}
	}

	apply := func(source *domain.Source) error { return ApplyFeed(source, change) }
	if change.Credentials == nil || change.Credentials.IsEmpty() {
		_, err := s.Store.UpdateSource(ctx, user.Team, source.ID, apply)
		return err
	}
	trial := source
	if err := apply(&trial); err != nil {
		return err
	}
	address, response, err := s.Ingest.Find(ctx, trial)
	if err != nil {
		return err
	}
	defer response.Release()
	if address != trial.URL && address != response.MovedTo { // a sign-in page that names some other feed
		return domain.ErrInvalid.Errorf("with these credentials the answer is a web page, not the feed; check them")
	}
	_, err = s.Ingest.Ingest(ctx, ingest.Fetched{Source: source, Response: response, Change: apply})
	return err
}

// readdress points a feed at another address. It keeps its id, and so its history, rules and ratings, and
// its marks, so that the entries which it had are not new.
func (s *Service) readdress(
	ctx context.Context, user domain.User, sub domain.Subscription, source domain.Source,
	change wire.SubscriptionChange,
) error {
	wish, err := s.wishFor(user, *change.Address, change)
	if err != nil {
		return err
	}
	if !knowsAddress(sub, source) && wish.source.URL == outbound.Mask(source.URL) {
		change.Address = nil // it is the address that the user was shown
		return s.changeFeed(ctx, user, sub, change)
	}
	moveTo := func(source *domain.Source, address string) error {
		if !feed.SameServer(source.URL, address) {
			source.Headers = nil // they were meant for the old server
		}
		if wish.private || wish.wantsPrivate(address) && address != source.URL {
			source.Owner = user.ID
		}
		source.Open = source.Open || address != source.URL
		source.URL = address
		source.Readdressed = true
		return ApplyFeed(source, wish.change)
	}
	trial := source
	if err := moveTo(&trial, wish.source.URL); err != nil {
		return err
	}
	address, response, err := s.find(ctx, trial, *change.Address)
	if err != nil {
		return err
	}
	defer response.Release()

	var others []string
	move := func(moved *domain.Source) error {
		if err := moveTo(moved, address); err != nil {
			return err
		}
		others, err = s.otherFollowers(ctx, user, source.ID)
		if err != nil {
			return err
		}
		if moved.Owner != "" && len(others) > 0 {
			return errWouldTakeFromTeam
		}
		return s.checkAddressIsFree(ctx, user, source, moved.Owner, address)
	}
	if _, err := s.Ingest.Ingest(ctx, ingest.Fetched{Source: source, Response: response, Change: move}); err != nil {
		return err
	}
	sub.URL = address
	sub.Via = ""
	if address != wish.source.URL {
		sub.Via = wish.source.URL
	}
	if err := s.noteAddress(ctx, user, sub); err != nil || address == source.URL {
		return err
	}
	return s.Ingest.Notify(ctx, source, others, "has a new address",
		fmt.Sprintf("%s changed it to %s.", user.Name, outbound.Mask(address)))
}

var errWouldTakeFromTeam = domain.ErrInvalid.Errorf("teammates follow this feed, and the new address may hold " +
	"a key or has credentials; share the address with them, or add it as a feed of your own")

func (s *Service) otherFollowers(ctx context.Context, user domain.User, source string) ([]string, error) {
	followers, err := s.Store.Followers(ctx, user.Team, source)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of feed %s: %w", source, err)
	}
	return slices.DeleteFunc(domain.Subscribers(followers), func(id string) bool { return id == user.ID }), nil
}

// checkAddressIsFree refuses to give a feed the address and owner of another, or the address of another that
// the user follows.
func (s *Service) checkAddressIsFree(
	ctx context.Context, user domain.User, source domain.Source, owner, address string,
) error {
	known, err := s.feedsAt(ctx, user, address)
	if err != nil {
		return err
	}
	for _, other := range known.byAddress {
		if other.ID == source.ID || other.URL != address || other.Owner != "" && other.Owner != user.ID {
			continue
		}
		_, notFollowed := s.Store.Subscription(ctx, user.Team, user.ID, other.ID)
		if other.Owner == owner || notFollowed == nil {
			return domain.ErrExists.Errorf("the feed “%s” has that address already; follow that one instead",
				other.Title)
		}
	}
	return nil
}

const maxUserAgent = 300

// ApplyFeed applies a change to a feed, apart from its address.
func ApplyFeed(source *domain.Source, change wire.SubscriptionChange) error {
	edit.Set(&source.Interval, change.Interval)
	edit.Set(&source.UserAgent, change.UserAgent)
	source.UserAgent = strings.TrimSpace(source.UserAgent)
	if len(source.UserAgent) > maxUserAgent || !httpguts.ValidHeaderFieldValue(source.UserAgent) {
		return domain.ErrInvalid.Errorf("a user agent is one line of at most %d characters", maxUserAgent)
	}
	if change.Credentials != nil {
		headers, err := edit.Headers(*change.Credentials)
		if err != nil {
			return err
		}
		if source.Owner == "" && len(headers) > 0 {
			return errFollowedAsShared
		}
		source.Headers = headers
	}
	if change.Shared {
		if len(source.Headers) > 0 {
			return domain.ErrInvalid.Errorf("a feed with credentials is always private")
		}
		source.Readdressed = source.Readdressed || source.Owner != ""
		source.Owner = ""
		source.Open = true
	}
	return nil
}
