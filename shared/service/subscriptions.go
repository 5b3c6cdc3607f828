package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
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
		ID: subscriptionID(sub), Source: sub.Source, Kind: source.Kind, URL: maskedURL(source),
		Title: cmp.Or(sub.Title, source.Title), Renamed: sub.Title != "", Private: source.Owner != "", Credentials: len(source.Headers) > 0,
		Topics: sub.Topics, Destinations: user.Existing(sub.Destinations), Mode: sub.Mode, Timing: sub.Timing, Edits: sub.Edits,
		Interval: source.Interval, Every: source.Every(), Health: healthOf(source),
	}
	if sub.URL != "" {
		view.URL = cmp.Or(source.URL, sub.URL) // the feed may have moved since
	}
	view.URLMasked, view.Via = sub.URL == "" && view.URL != source.URL, sub.Via
	if view.Credentials {
		view.Headers, view.HeadersHash = slices.Sorted(maps.Keys(source.Headers)), HeadersHash(source.ID, wire.Credentials{Headers: source.Headers})
	}
	if sub.MutedUntil.After(s.Now()) {
		view.MutedUntil = sub.MutedUntil
	}
	return view
}

func (s *Service) subscriptionsBySource(ctx context.Context, user domain.User) (map[string]domain.Subscription, error) {
	subs, err := s.store.Subscriptions(ctx, user.Team, user.ID)
	bySource := make(map[string]domain.Subscription, len(subs))
	for _, sub := range subs {
		bySource[sub.Source] = sub
	}
	return bySource, err
}

// Subscriptions lists a user's subscriptions, by title.
func (s *Service) Subscriptions(ctx context.Context, user domain.User) ([]wire.Subscription, error) {
	subs, err := s.store.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return nil, err
	}
	ref := func(sub domain.Subscription) domain.FeedRef {
		return domain.FeedRef{Team: sub.Team, Source: sub.Source}
	}
	sources, err := s.store.SourcesByID(ctx, table.Strong, views(subs, ref))
	all := views(subs, func(sub domain.Subscription) wire.Subscription {
		return s.subscriptionView(user, sub, sources[ref(sub)])
	})
	slices.SortFunc(all, func(a, b wire.Subscription) int {
		return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
	})
	return all, err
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

func (s *Service) applySubscription(user domain.User, sub *domain.Subscription, change wire.SubscriptionChange) (err error) {
	set(&sub.Title, change.Title)
	set(&sub.Topics, change.Topics)
	set(&sub.Mode, change.Mode)
	set(&sub.Timing, change.Timing)
	set(&sub.Edits, change.Edits)
	set(&sub.MutedUntil, change.MutedUntil)
	sub.Title = text.Shorten(text.Line(sub.Title), maxFeedTitle)
	if change.Destinations != nil {
		if sub.Destinations, err = route(user, *change.Destinations); err != nil {
			return err
		}
	}
	switch {
	case !slices.Contains([]domain.Mode{domain.Auto, domain.Filtered, domain.Shadow, domain.Unfiltered}, sub.Mode):
		return domain.ErrInvalid.Errorf("mode must be auto, filtered, shadow or unfiltered")
	case !slices.Contains([]domain.Timing{domain.Instant, domain.Daily, domain.Weekly}, sub.Timing):
		return domain.ErrInvalid.Errorf("timing must be instant, daily or weekly")
	case change.Interval != nil && (*change.Interval < 0 || *change.Interval > domain.MaxInterval):
		return domain.ErrInvalid.Errorf("interval_minutes must be from 1 to %d, or 0 for the default", domain.MaxInterval)
	}
	sub.Topics, err = cleanNames(sub.Topics, maxTopics, "topics")
	return err
}

func applyFeed(source *domain.Source, change wire.SubscriptionChange) (err error) {
	if source.Kind != domain.Feed {
		return domain.ErrInvalid.Errorf("an inbox is not polled, so it has no interval or credentials")
	}
	set(&source.Interval, change.Interval)
	if change.Credentials == nil {
		return nil
	}
	if source.Owner == "" {
		return errFollowedAsShared
	}
	source.Poll.NotBefore = time.Time{}
	source.Headers, err = headersOf(*change.Credentials)
	return err
}

// ChangeSubscription changes a subscription, or how its feed is fetched.
func (s *Service) ChangeSubscription(ctx context.Context, user domain.User, id string, change wire.SubscriptionChange) (wire.Subscription, error) {
	sub, err := s.subscription(ctx, user, id)
	if err == nil {
		err = s.applySubscription(user, &sub, change) // so that nothing is changed if any of it is refused
	}
	if err == nil && (change.Interval != nil || change.Credentials != nil) {
		_, err = s.store.UpdateSource(ctx, user.Team, sub.Source, func(source *domain.Source) error { return applyFeed(source, change) })
	}
	if err == nil {
		_, err = s.store.UpdateSubscription(ctx, user.Team, user.ID, sub.Source, func(sub *domain.Subscription) error {
			return s.applySubscription(user, sub, change)
		})
	}
	if err != nil {
		return wire.Subscription{}, err
	}
	return s.Subscription(ctx, user, id)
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
	n, err := s.ingest.Refresh(ctx, source.Value)
	return wire.Refreshed{New: n}, err
}
