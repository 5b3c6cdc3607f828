package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

const (
	maxTopics    = 20
	maxFeedTitle = 300
)

// A subscription's id names its user, so that a teammate's is not found.
func subscriptionID(sub domain.Subscription) string { return sub.User + sub.Source }

func (s *Service) subscriptionView(user domain.User, sub domain.Subscription, source domain.Source) wire.Subscription {
	view := wire.Subscription{
		ID:           subscriptionID(sub),
		Source:       sub.Source,
		Kind:         source.Kind,
		URL:          shownAddress(sub, source),
		URLMasked:    !knowsAddress(sub, source),
		Via:          sub.Via,
		Title:        cmp.Or(sub.Title, source.Title),
		Renamed:      sub.Title != "",
		Private:      source.Owner != "",
		Shared:       source.Owner == "" && source.Open && domain.MayHoldKey(source.URL),
		Credentials:  len(source.Headers) > 0,
		UserAgent:    source.UserAgent,
		Topics:       sub.Topics,
		Destinations: user.Existing(sub.Destinations),
		Mode:         sub.Mode,
		Timing:       sub.Timing,
		Edits:        sub.Edits,
		WarnAfter:    sub.WarnAfter,
		Interval:     source.Interval,
		Every:        source.Every(),
		Health:       healthOf(source),
	}
	if view.Credentials {
		view.Headers = slices.Sorted(maps.Keys(source.Headers))
		view.HeadersHash = HeadersHash(source.ID, wire.Credentials{Headers: source.Headers})
	}
	if sub.MutedUntil.After(s.Now()) {
		view.MutedUntil = sub.MutedUntil
	}
	return view
}

// HeadersHash is a Subscription's HeadersHash for these credentials.
func HeadersHash(source string, c wire.Credentials) string {
	headers, _ := headersOf(c) // credentials that would be refused equal none that were accepted
	return domain.HashID(16, source, fmt.Sprintf("%q", headers))
}

func (s *Service) subscriptionsBySource(ctx context.Context, user domain.User) (map[string]domain.Subscription, error) {
	subs, err := s.store.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	bySource := make(map[string]domain.Subscription, len(subs))
	for _, sub := range subs {
		bySource[sub.Source] = sub
	}
	return bySource, nil
}

// Subscriptions lists a user's subscriptions, by title.
func (s *Service) Subscriptions(ctx context.Context, user domain.User) ([]wire.Subscription, error) {
	all, err := s.subscriptionsIn(ctx, user, store.Span{})
	return text.SortedBy(all, func(sub wire.Subscription) string { return sub.Title }), err
}

// SubscriptionPage returns a page of a user's subscriptions, by source. It reads no more than the page.
func (s *Service) SubscriptionPage(
	ctx context.Context, user domain.User, paging wire.Paging,
) (wire.Page[wire.Subscription], error) {
	some, err := s.subscriptionsIn(ctx, user, spanOf(paging))
	return PageOf(some, paging, func(sub wire.Subscription) string { return sub.Source }), err
}

func (s *Service) subscriptionsIn(ctx context.Context, user domain.User, span store.Span) ([]wire.Subscription, error) {
	subs, err := s.store.SomeSubscriptions(ctx, user.Team, user.ID, span)
	if err != nil {
		return nil, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	ref := func(sub domain.Subscription) domain.FeedRef {
		return domain.FeedRef{Team: sub.Team, Source: sub.Source}
	}
	sources, err := s.store.SourcesByID(ctx, table.Strong, views(subs, ref))
	if err != nil {
		return nil, fmt.Errorf("reading the sources of user %s: %w", user.ID, err)
	}
	return views(subs, func(sub domain.Subscription) wire.Subscription {
		return s.subscriptionView(user, sub, sources[ref(sub)])
	}), nil
}

func (s *Service) subscription(ctx context.Context, user domain.User, id string) (domain.Subscription, error) {
	source, own := strings.CutPrefix(id, user.ID)
	if !own {
		source = ""
	}
	return s.store.Subscription(ctx, user.Team, user.ID, source)
}

// Subscription returns one subscription.
func (s *Service) Subscription(ctx context.Context, user domain.User, id string) (wire.Subscription, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Subscription{}, err
	}
	source, err := s.store.Source(ctx, user.Team, sub.Source)
	return s.subscriptionView(user, sub, source.Value), err
}

// ChangeSubscription changes a subscription, or how its feed is fetched.
func (s *Service) ChangeSubscription(
	ctx context.Context, user domain.User, id string, change wire.SubscriptionChange,
) (wire.Subscription, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Subscription{}, err
	}
	trial := sub // so that nothing is changed if any of it is refused
	if err := applySubscription(user, &trial, change); err != nil {
		return wire.Subscription{}, err
	}
	if err := s.changeFeed(ctx, user, sub, change); err != nil {
		return wire.Subscription{}, err
	}
	if err := s.changeFollowing(ctx, user, sub.Source, change); err != nil {
		return wire.Subscription{}, err
	}
	return s.Subscription(ctx, user, id)
}

// changeFollowing applies the part of a change that is the user's own.
func (s *Service) changeFollowing(
	ctx context.Context, user domain.User, source string, change wire.SubscriptionChange,
) error {
	if change.Title != nil {
		old, err := s.Subscription(ctx, user, subscriptionID(domain.Subscription{User: user.ID, Source: source}))
		if err != nil {
			return err
		}
		isRenamed := *change.Title != old.Title && (*change.Title != "" || old.Renamed)
		if isRenamed {
			if err := s.keepRulesOnSource(ctx, user, old.Title); err != nil {
				return err
			}
		}
	}
	_, err := s.store.UpdateSubscription(ctx, user.Team, user.ID, source, func(sub *domain.Subscription) error {
		return applySubscription(user, sub, change)
	})
	return err
}

// applySubscription checks a change, and applies the part of it that is the user's own.
func applySubscription(user domain.User, sub *domain.Subscription, change wire.SubscriptionChange) (err error) {
	set(&sub.Title, change.Title)
	set(&sub.Topics, change.Topics)
	set(&sub.Mode, change.Mode)
	set(&sub.Timing, change.Timing)
	set(&sub.Edits, change.Edits)
	set(&sub.MutedUntil, change.MutedUntil)
	set(&sub.WarnAfter, change.WarnAfter)
	sub.Title = text.Shorten(text.Line(sub.Title), maxFeedTitle)
	if change.Destinations != nil {
		sub.Destinations, err = route(user, *change.Destinations)
		if err != nil {
			return err
		}
	}
	switch {
	case !slices.Contains([]domain.Mode{domain.Auto, domain.Filtered, domain.Shadow, domain.Unfiltered}, sub.Mode):
		return domain.ErrInvalid.Errorf("mode must be auto, filtered, shadow or unfiltered")
	case !slices.Contains([]domain.Timing{domain.Instant, domain.Daily, domain.Weekly}, sub.Timing):
		return domain.ErrInvalid.Errorf("timing must be instant, daily or weekly")
	case change.Interval != nil && (*change.Interval < 0 || *change.Interval > domain.MaxInterval):
		return domain.ErrInvalid.Errorf("the minutes between polls must be from 1 to %d, or 0 for the default",
			domain.MaxInterval)
	case sub.WarnAfter < 0 || sub.WarnAfter > domain.DefaultWarnAfter:
		return domain.ErrInvalid.Errorf("the minutes before a warning must be from 1 to %d, or 0 for a day",
			domain.DefaultWarnAfter)
	}
	sub.Topics, err = cleanNames(sub.Topics, maxTopics, "topics")
	return err
}

// Unsubscribe ends a subscription. Its alerts stay in the history.
func (s *Service) Unsubscribe(ctx context.Context, user domain.User, id string) error {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return err
	}
	return s.store.Unsubscribe(ctx, sub)
}

// Refresh polls a subscription's feed now.
func (s *Service) Refresh(ctx context.Context, user domain.User, id string) (wire.Refreshed, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Refreshed{}, err
	}
	source, err := s.store.Source(ctx, user.Team, sub.Source)
	if err != nil {
		return wire.Refreshed{}, err
	}
	if source.Value.Kind != domain.Feed {
		return wire.Refreshed{}, domain.ErrInvalid.Errorf("an inbox is not polled; apps push to it")
	}
	fresh, err := s.ingest.Refresh(ctx, source.Value)
	return wire.Refreshed{New: fresh}, err
}
