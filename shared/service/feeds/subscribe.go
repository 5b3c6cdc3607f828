package feeds

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/service/internal/edit"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

var (
	errTooManySubscriptions = domain.ErrInvalid.Errorf("a user has at most %d subscriptions; delete one first",
		domain.MaxSubscriptions)
	errFollowedAsShared = domain.ErrInvalid.Errorf("you follow this feed as one that the team shares; " +
		"delete that subscription, then add it again as private or with its credentials")
	errNoSuchSource = domain.ErrNotFound.Errorf("the team has no such source; check the id")
)

// Subscribe follows a source. If the user does already, it changes only what the request names.
func (s *Service) Subscribe(
	ctx context.Context, user domain.User, request wire.NewSubscription,
) (wire.Subscription, error) {
	switch {
	case (request.URL == "") == (request.Source == ""):
		return wire.Subscription{}, domain.ErrInvalid.Errorf("give either a url or a source")
	case request.Address != nil:
		return wire.Subscription{}, domain.ErrInvalid.Errorf("only a feed that you follow can be given a new address")
	case request.Private && request.Shared:
		return wire.Subscription{}, domain.ErrInvalid.Errorf("a feed is either private or shared; ask for one")
	}
	sub := NewSubscription(user)
	if err := ApplySubscription(user, &sub, changeTo(sub, request)); err != nil {
		return wire.Subscription{}, err
	}
	subs, err := s.Store.SubscriptionsBySource(ctx, user)
	if err != nil {
		return wire.Subscription{}, err
	}

	if request.URL != "" {
		sub.Source, err = s.subscribeByAddress(ctx, user, request, sub, subs)
	} else {
		sub.Source = request.Source
		err = s.subscribeByID(ctx, user, request, sub, subs)
	}
	if err != nil {
		return wire.Subscription{}, err
	}
	if old, followed := subs[sub.Source]; followed {
		if err := s.changeFollowing(ctx, user, sub.Source, changeTo(old, request)); err != nil {
			return wire.Subscription{}, err
		}
	}
	return s.Subscription(ctx, user, subscriptionID(sub))
}

// changeTo returns what a request changes in a subscription.
func changeTo(sub domain.Subscription, request wire.NewSubscription) wire.SubscriptionChange {
	change := request.SubscriptionChange
	if len(request.AddTopics) > 0 {
		change.Topics = new(topicsAfter(sub.Topics, wire.SeveralChange{Change: change, AddTopics: request.AddTopics}))
	}
	return change
}

// checkAgain tries a request on a subscription that exists, so that nothing is changed if any of it is refused.
func checkAgain(user domain.User, old domain.Subscription, request wire.NewSubscription) error {
	return ApplySubscription(user, &old, changeTo(old, request))
}

// NewSubscription returns a subscription with the default settings and no source yet.
func NewSubscription(user domain.User) domain.Subscription {
	return domain.Subscription{Team: user.Team, User: user.ID, Mode: domain.Auto, Timing: domain.Instant}
}

// subscribeByAddress fetches a feed and subscribes to it in one transaction. It returns the feed's id.
func (s *Service) subscribeByAddress(
	ctx context.Context, user domain.User, request wire.NewSubscription,
	sub domain.Subscription, subs map[string]domain.Subscription,
) (string, error) {
	wish, err := s.wishFor(user, request.URL, request.SubscriptionChange)
	if err != nil {
		return "", err
	}
	wish.private = wish.private || request.Private
	typed := wish.source.URL

	// A feed that the team has is fetched as it always is, with its own user agent and credentials.
	before, err := s.locate(ctx, wish, subs, typed)
	if err != nil {
		return "", err
	}
	if _, followed := subs[before.ID]; !followed && len(subs) >= domain.MaxSubscriptions {
		return "", errTooManySubscriptions // without a needless fetch
	}
	if err := wish.applyTo(&before); err != nil {
		return "", err
	}
	address, response, err := s.find(ctx, before, request.URL)
	if err != nil {
		return "", err
	}
	defer response.Release()

	var formerly []string
	if response.MovedTo != "" { // the team may have the feed under the address that it has just left
		formerly = []string{typed}
	}
	source, err := s.locate(ctx, wish, subs, address, formerly...)
	if err != nil {
		return "", err
	}
	if request.Shared && source.Owner != "" {
		if err := s.checkAddressIsFree(ctx, user, source, "", source.URL); err != nil {
			return "", err
		}
	}
	sub.Source = source.ID
	sub.URL = address
	if address != typed {
		sub.Via = typed
	}
	fetched := ingest.Fetched{Source: source, Response: response, Change: wish.applyTo}
	if old, followed := subs[source.ID]; followed {
		if err := checkAgain(user, old, request); err != nil {
			return "", err
		}
		return source.ID, s.addAgain(ctx, user, fetched, sub)
	}
	if len(subs) >= domain.MaxSubscriptions {
		return "", errTooManySubscriptions
	}
	fetched.Subscriber = &sub
	fetched.Decide = 1
	edit.Set(&fetched.Decide, request.Backlog)
	_, err = s.Ingest.Ingest(ctx, fetched)
	return source.ID, err
}

// find fetches a feed whose address a user typed.
func (s *Service) find(ctx context.Context, source domain.Source, typed string) (string, feed.Response, error) {
	address, response, err := s.Ingest.Find(ctx, source)
	if errors.Is(err, domain.ErrInvalid) && feed.LacksScheme(typed) {
		err = domain.ErrInvalid.Errorf("%v (the address does not begin with https:// or http://, "+
			"so https:// was tried)", err)
	}
	return address, response, err
}

// addAgain records the fetch of a feed that the user follows already, and that they know its address.
func (s *Service) addAgain(ctx context.Context, user domain.User, fetched ingest.Fetched, sub domain.Subscription) error {
	if _, err := s.Ingest.Ingest(ctx, fetched); err != nil {
		return err
	}
	return s.noteAddress(ctx, user, sub)
}

// noteAddress stores the address that a user gave for a feed that they follow.
func (s *Service) noteAddress(ctx context.Context, user domain.User, given domain.Subscription) error {
	note := func(sub *domain.Subscription) error {
		if sub.URL != given.URL || given.Via != "" {
			sub.Via = given.Via
		}
		sub.URL = given.URL
		return nil
	}
	return s.Store.UpdateSubscription(ctx, user, given.Source, note)
}

// subscribeByID joins one of the team's sources.
func (s *Service) subscribeByID(
	ctx context.Context, user domain.User, request wire.NewSubscription,
	sub domain.Subscription, subs map[string]domain.Subscription,
) error {
	stored, err := s.Store.Source(ctx, user.Team, request.Source)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return fmt.Errorf("reading source %s: %w", request.Source, err)
	}
	source := stored.Value
	_, followed := subs[request.Source]
	switch {
	case !stored.Exists(), !followed && !canJoin(user, source):
		return errNoSuchSource
	case request.Private && source.Owner == "":
		return domain.ErrInvalid.Errorf("the team shares this source; to keep a feed private, subscribe by its url")
	case !followed && len(subs) >= domain.MaxSubscriptions:
		return errTooManySubscriptions
	}
	if followed {
		sub = subs[source.ID]
		if err := checkAgain(user, sub, request); err != nil {
			return err
		}
	}
	// The feed's settings go first, so that nothing is added if they are refused.
	if err := s.changeFeed(ctx, user, sub, request.SubscriptionChange); err != nil || followed {
		return err
	}
	joining := ingest.Joining{Subscription: sub, Source: source}
	edit.Set(&joining.Decide, request.Backlog)
	added, err := s.Ingest.Join(ctx, []ingest.Joining{joining})
	if err == nil && added == 0 {
		return errNoSuchSource
	}
	return err
}
