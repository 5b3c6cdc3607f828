package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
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

// UpdateSubscription changes a subscription. Change may be called more than once.
func (s *Store) UpdateSubscription(
	ctx context.Context, team, user, source string, change func(*domain.Subscription) error,
) (domain.Subscription, error) {
	var sub Versioned[domain.Subscription]
	err := Retry(ctx, MaxTries, func() (err error) {
		sub, err = get[domain.Subscription](ctx, s, subscriptionKey(team, user, source), "subscription")
		if err != nil {
			return err
		}
		if err := change(&sub.Value); err != nil {
			return err
		}
		return s.commit(ctx, saveSubscription(sub.unchanged(), sub.Value)...)
	})
	return sub.Value, err
}

// Unsubscribe removes a subscription. A feed goes with its last follower; an inbox stays.
func (s *Store) Unsubscribe(ctx context.Context, sub domain.Subscription) error {
	// The follower row goes first and the user's own row last, so that a repeat finds what is left to do.
	if err := s.write(ctx, remove(followerKey(sub.Team, sub.User, sub.Source))); err != nil {
		return err
	}
	source, err := lookup[domain.Source](ctx, s, sourceKey(sub.Team, sub.Source))
	if err == nil && source.Value.Kind == domain.Feed {
		err = s.DropSource(ctx, sub.Team, sub.Source)
	}
	if err != nil {
		return err
	}
	return s.write(ctx, remove(subscriptionKey(sub.Team, sub.User, sub.Source)))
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
