package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/internal/webaddr"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

const maxFeedTitle = 300

// A subscription's id names its user, so that a teammate's is not found.
func subscriptionID(sub domain.Subscription) string { return sub.User + sub.Source }

// View shows a subscription and its source as the subscriber may see them.
func (s *Service) View(user domain.User, sub domain.Subscription, source domain.Source) wire.Subscription {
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
		Shared:       source.Owner == "" && source.Open && webaddr.MayHoldKey(source.URL),
		Credentials:  len(source.Headers) > 0,
		UserAgent:    source.UserAgent,
		Topics:       sub.Topics,
		Destinations: user.Existing(sub.Destinations),
		Mode:         sub.Mode,
		Timing:       sub.Timing,
		Edits:        sub.Edits,
		EveryTelling: sub.EveryTelling,
		WarnAfter:    sub.WarnAfter,
		Interval:     source.Interval,
		Every:        source.Every(),
		Health:       healthOf(source),
	}
	if view.Credentials {
		view.Headers = slices.Sorted(maps.Keys(source.Headers))
	}
	if sub.MutedUntil.After(s.Now()) {
		view.MutedUntil = sub.MutedUntil
	}
	return view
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
	span := listing.Span(paging)
	if user.Actor.Guest {
		span.Limit = 0 // any number of them may be hidden
	}
	some, err := s.subscriptionsIn(ctx, user, span)
	return wire.PageOf(some, paging, func(sub wire.Subscription) string { return sub.Source }), err
}

func (s *Service) subscriptionsIn(ctx context.Context, user domain.User, span store.Span) ([]wire.Subscription, error) {
	subs, err := s.Store.SomeSubscriptions(ctx, user.Team, user.ID, span)
	if err != nil {
		return nil, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	ref := func(sub domain.Subscription) domain.FeedRef {
		return domain.FeedRef{Team: sub.Team, Source: sub.Source}
	}
	sources, err := s.Store.SourcesByID(ctx, table.Strong, listing.Map(subs, ref))
	if err != nil {
		return nil, fmt.Errorf("reading the sources of user %s: %w", user.ID, err)
	}
	views := listing.Map(subs, func(sub domain.Subscription) wire.Subscription {
		return s.View(user, sub, sources[ref(sub)])
	})
	if user.Actor.Guest {
		return forGuest(views), nil
	}
	return views, nil
}

// forGuest leaves enough of an open channel's subscriptions to search its history by. That is nothing of a private
// feed, and no address or error, either of which could hold a key.
func forGuest(subs []wire.Subscription) []wire.Subscription {
	shared := slices.DeleteFunc(subs, func(sub wire.Subscription) bool { return sub.Private })
	return listing.Map(shared, func(sub wire.Subscription) wire.Subscription {
		return wire.Subscription{
			ID:     sub.ID,
			Source: sub.Source,
			Kind:   sub.Kind,
			Title:  sub.Title,
			Topics: sub.Topics,
			Mode:   sub.Mode,
			Timing: sub.Timing,
			Health: wire.Health{State: sub.Health.State},
		}
	})
}

func (s *Service) subscription(ctx context.Context, user domain.User, id string) (domain.Subscription, error) {
	source, own := strings.CutPrefix(id, user.ID)
	if !own {
		source = ""
	}
	return s.Store.Subscription(ctx, user.Team, user.ID, source)
}

// Subscription returns one subscription.
func (s *Service) Subscription(ctx context.Context, user domain.User, id string) (wire.Subscription, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Subscription{}, err
	}
	source, err := s.Store.Source(ctx, user.Team, sub.Source)
	return s.View(user, sub, source.Value), err
}

// ChangeSubscription changes a subscription, or how its feed is fetched.
func (s *Service) ChangeSubscription(
	ctx context.Context, user domain.User, id string, change wire.SubscriptionChange,
) (wire.Subscription, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Subscription{}, err
	}
	if err := checkReaderChange(sub, change); err != nil {
		return wire.Subscription{}, err
	}
	trial := sub // so that nothing is changed if any of it is refused
	if err := ApplySubscription(user, &trial, change); err != nil {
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
			if err := s.KeepRulesOnSource(ctx, user, old.Title); err != nil {
				return err
			}
		}
	}
	return s.Store.UpdateSubscription(ctx, user, source, func(sub *domain.Subscription) error {
		return ApplySubscription(user, sub, change)
	})
}

// ApplySubscription checks a change, and applies the part of it that is the user's own.
func ApplySubscription(user domain.User, sub *domain.Subscription, change wire.SubscriptionChange) (err error) {
	edit.Set(&sub.Title, change.Title)
	edit.Set(&sub.Topics, change.Topics)
	edit.Set(&sub.Mode, change.Mode)
	edit.Set(&sub.Timing, change.Timing)
	edit.Set(&sub.Edits, change.Edits)
	edit.Set(&sub.EveryTelling, change.EveryTelling)
	edit.Set(&sub.MutedUntil, change.MutedUntil)
	edit.Set(&sub.WarnAfter, change.WarnAfter)
	sub.Title = text.Shorten(text.Line(sub.Title), maxFeedTitle)
	if change.Destinations != nil {
		sub.Destinations, err = edit.Route(user, *change.Destinations)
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
	sub.Topics, err = edit.CleanTopics(sub.Topics)
	return err
}

// Unsubscribe ends a subscription. Its alerts stay in the history.
func (s *Service) Unsubscribe(ctx context.Context, user domain.User, id string) error {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return err
	}
	source, err := s.Store.Source(ctx, user.Team, sub.Source)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return err
	}
	if err := checkRemovable(s.View(user, sub, source.Value)); err != nil {
		return err
	}
	return s.Store.Unsubscribe(ctx, sub)
}

// Refresh polls a subscription's feed now.
func (s *Service) Refresh(ctx context.Context, user domain.User, id string) (wire.Refreshed, error) {
	sub, err := s.subscription(ctx, user, id)
	if err != nil {
		return wire.Refreshed{}, err
	}
	source, err := s.Store.Source(ctx, user.Team, sub.Source)
	if err != nil {
		return wire.Refreshed{}, err
	}
	if source.Value.Kind.FromReader() {
		fresh, err := s.Ingest.SyncReader(ctx, user)
		return wire.Refreshed{New: fresh}, err
	}
	if source.Value.Kind != domain.Feed {
		return wire.Refreshed{}, domain.ErrInvalid.Errorf("an inbox is not polled; apps push to it")
	}
	fresh, err := s.Ingest.Refresh(ctx, source.Value)
	return wire.Refreshed{New: fresh}, err
}
