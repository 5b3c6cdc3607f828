package store

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/store/table"
)

// A subscription is stored twice, under its user and under its source.
func subscriptionKey(team, user, source string) table.Key {
	return in(partition(team, "subscriptions", user), source)
}

func followerKey(team, user, source string) table.Key {
	return in(partition(team, "followers", source), user)
}

func saveSubscription(condition table.Condition, sub domain.Subscription) []table.Write {
	return []table.Write{
		putIf(condition, subscriptionKey(sub.Team, sub.User, sub.Source), sub),
		put(followerKey(sub.Team, sub.User, sub.Source), sub),
	}
}

// removeSubscription has the follower's row second. If the two must go apart, a repeat then finds what is left.
func removeSubscription(sub domain.Subscription) []table.Write {
	return []table.Write{
		remove(subscriptionKey(sub.Team, sub.User, sub.Source)),
		remove(followerKey(sub.Team, sub.User, sub.Source)),
	}
}

// Subscription returns one subscription.
func (s *Store) Subscription(ctx context.Context, team, user, source string) (domain.Subscription, error) {
	sub, err := get[domain.Subscription](ctx, s, subscriptionKey(team, user, source), "subscription")
	return sub.Value, err
}

// Subscriptions returns a user's subscriptions, in order of source.
func (s *Store) Subscriptions(ctx context.Context, team, user string) ([]domain.Subscription, error) {
	return s.SomeSubscriptions(ctx, team, user, Span{})
}

// SomeSubscriptions returns a span of a user's subscriptions, by source.
func (s *Store) SomeSubscriptions(ctx context.Context, team, user string, span Span) ([]domain.Subscription, error) {
	return list[domain.Subscription](ctx, s, span.of(partition(team, "subscriptions", user), table.Strong))
}

// Followers returns the subscriptions to a source.
func (s *Store) Followers(ctx context.Context, team, source string) ([]domain.Subscription, error) {
	return list[domain.Subscription](ctx, s, whole(partition(team, "followers", source)))
}

// UpdateSubscriptions changes a user's subscriptions to distinct sources. Change may be called more than once for
// each. If it fails among many, the earlier ones may have been changed. A channel's new routes are written to the
// audit log in the name of user.Actor.
func (s *Store) UpdateSubscriptions(
	ctx context.Context, user domain.User, sources []string, change func(*domain.Subscription) error,
) error {
	const perTransaction = (table.MaxTransactWrites - 2) / 2 // two rows each, the write of guardRoutes and an event
	for some := range slices.Chunk(sources, perTransaction) {
		err := Retry(ctx, MaxTries, func() error { return s.tryUpdateSubscriptions(ctx, user, some, change) })
		if err != nil {
			return err
		}
	}
	return nil
}

// UpdateSubscription is UpdateSubscriptions for one.
func (s *Store) UpdateSubscription(
	ctx context.Context, user domain.User, source string, change func(*domain.Subscription) error,
) error {
	return s.UpdateSubscriptions(ctx, user, []string{source}, change)
}

func (s *Store) tryUpdateSubscriptions(
	ctx context.Context, user domain.User, sources []string, change func(*domain.Subscription) error,
) error {
	keys := make([]table.Key, len(sources))
	for i, source := range sources {
		keys[i] = subscriptionKey(user.Team, user.ID, source)
	}
	stored, err := getAll[domain.Subscription](ctx, s, table.Strong, keys...)
	if err != nil {
		return err
	}
	var writes []table.Write
	var rerouted []domain.Subscription
	for _, old := range stored {
		if !old.Exists() {
			return domain.ErrNotFound.Errorf("there is no such subscription; check the id")
		}
		sub := old.Value
		if err := change(&sub); err != nil {
			return err
		}
		if !slices.Equal(sub.Destinations, old.Value.Destinations) {
			rerouted = append(rerouted, sub)
		}
		writes = append(writes, saveSubscription(old.unchanged(), sub)...)
	}
	guard, err := s.guardRoutes(ctx, rerouted)
	if err != nil {
		return err
	}
	events := s.logged(user.Team, audit.Rerouted(user, rerouted)...)
	return s.commit(ctx, slices.Concat(writes, guard, events)...)
}

// guardRoutes checks that the destinations which one user's subscriptions name exist, and returns what must be
// committed with those subscriptions for that to stay true.
//
// That is the user's record, unchanged but for its version. Removing a destination reads that record, then looks
// for subscriptions that need the destination, and then writes the record. So of a new route and a removal at the
// same moment, one has to start again, and then sees the other.
func (s *Store) guardRoutes(ctx context.Context, subs []domain.Subscription) ([]table.Write, error) {
	var named []string
	for _, sub := range subs {
		named = append(named, sub.Destinations...)
	}
	if len(named) == 0 {
		return nil, nil
	}
	key := userKey(subs[0].Team, subs[0].User)
	user, err := get[domain.User](ctx, s, key, "user")
	if err != nil {
		return nil, err
	}
	if len(user.Value.Existing(named)) < len(named) {
		return nil, domain.ErrInvalid.Errorf("a destination that you chose has just been removed; choose another")
	}
	return []table.Write{putIf(user.unchanged(), key, user.Value)}, nil
}

// Unsubscribe removes a subscription. A feed goes with its last follower; an inbox stays. It is all one
// transaction, so a change to the subscription comes wholly before it or finds nothing to change.
func (s *Store) Unsubscribe(ctx context.Context, sub domain.Subscription) error {
	return Retry(ctx, MaxTries, func() error {
		source, err := lookup[domain.Source](ctx, s, sourceKey(sub.Team, sub.Source))
		if err != nil {
			return err
		}
		var writes []table.Write
		if source.Value.Kind == domain.Feed {
			writes, err = s.leaveFeed(ctx, source, sub.User)
			if err != nil {
				return err
			}
		}
		return s.commit(ctx, append(writes, removeSubscription(sub)...)...)
	})
}

// leaveFeed returns the writes to a feed that go with the end of a user's subscription.
func (s *Store) leaveFeed(ctx context.Context, feed Versioned[domain.Source], user string) ([]table.Write, error) {
	followers, err := s.Followers(ctx, feed.Value.Team, feed.Value.ID)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(followers, func(f domain.Subscription) bool { return f.User != user }) {
		// Without a new version, the last two who leave at once would each leave the feed to the other.
		return saveSource(feed, feed.Value), nil
	}
	return s.removeFeed(ctx, feed)
}

// SubscriptionsTo returns a user's subscriptions to those of the sources that they follow, by source.
func (s *Store) SubscriptionsTo(
	ctx context.Context, user domain.User, sources []string,
) (map[string]domain.Subscription, error) {
	key := func(source string) table.Key { return subscriptionKey(user.Team, user.ID, source) }
	subs, err := getMap[string, domain.Subscription](ctx, s, table.Eventual, sources, key)
	if err != nil {
		return nil, fmt.Errorf("reading %d subscriptions of user %s: %w", len(sources), user.ID, err)
	}
	return subs, nil
}

// SubscriptionsBySource returns all of a user's subscriptions, by the ids of their sources.
func (s *Store) SubscriptionsBySource(ctx context.Context, user domain.User) (map[string]domain.Subscription, error) {
	subs, err := s.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	bySource := make(map[string]domain.Subscription, len(subs))
	for _, sub := range subs {
		bySource[sub.Source] = sub
	}
	return bySource, nil
}
