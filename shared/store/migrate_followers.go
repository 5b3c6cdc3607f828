package store

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Until format 3 a subscription's two rows were removed one after the other. An edit in between brought back the
// follower's row alone, which delivered but was not listed. A crash in between left the user's row alone, which was
// listed but did not deliver. What the user sees listed is what stands.
var migrateFollowers = migration{name: "followers", to: 3, user: mendSubscriptions, source: removeUnlistedFollowers}

// mendSubscriptions gives each of a page of subscriptions its follower's row, or removes it if its source has gone.
func mendSubscriptions(ctx context.Context, s *Store, user domain.User, cursor string) (string, error) {
	const page = 200
	subs, err := s.SomeSubscriptions(ctx, user.Team, user.ID, Span{After: cursor, Limit: page})
	if err != nil || len(subs) == 0 {
		return "", err
	}
	var keys []table.Key
	for _, sub := range subs {
		keys = append(keys, sourceKey(sub.Team, sub.Source), followerKey(sub.Team, sub.User, sub.Source))
	}
	found, err := s.table.Get(ctx, table.Strong, keys...)
	if err != nil {
		return "", err
	}
	var writes []table.Write
	for _, sub := range subs {
		follower := followerKey(sub.Team, sub.User, sub.Source)
		_, hasSource := found[sourceKey(sub.Team, sub.Source)]
		_, hasFollower := found[follower]
		switch {
		case !hasSource:
			writes = append(writes, removeSubscription(sub)...)
		case !hasFollower:
			writes = append(writes, put(follower, sub))
		}
	}
	if err := s.write(ctx, writes...); err != nil || len(subs) < page {
		return "", err
	}
	return subs[len(subs)-1].Source, nil
}

// removeUnlistedFollowers also drops a feed that then has no follower.
func removeUnlistedFollowers(ctx context.Context, s *Store, source domain.Source, _ string) (string, error) {
	followers, err := s.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return "", err
	}
	key := func(user string) table.Key { return subscriptionKey(source.Team, user, source.ID) }
	listed, err := getMap[string, domain.Subscription](ctx, s, table.Strong, domain.Subscribers(followers), key)
	if err != nil {
		return "", err
	}
	unlisted := slices.DeleteFunc(followers, func(f domain.Subscription) bool { return listed[f.User].User != "" })
	if err := s.write(ctx, removeFollowers(unlisted)...); err != nil {
		return "", err
	}
	if source.Kind == domain.Feed && len(listed) == 0 {
		return "", s.DropSource(ctx, source.Team, source.ID)
	}
	return "", nil
}

// leftoverFollowers returns the writes that remove such rows of a feed which had gone before the migration, so that
// nothing led to them. They go with the commit that adds the feed again, since they would deliver from then on.
func (s *Store) leftoverFollowers(ctx context.Context, update SourceUpdate) ([]table.Write, error) {
	if update.Old.Exists() || update.Subscriber == nil {
		return nil, nil
	}
	followers, err := s.Followers(ctx, update.Source.Team, update.Source.ID)
	others := slices.DeleteFunc(followers, func(f domain.Subscription) bool { return f.User == update.Subscriber.User })
	return removeFollowers(others), err
}

func removeFollowers(followers []domain.Subscription) []table.Write {
	writes := make([]table.Write, len(followers))
	for i, f := range followers {
		writes[i] = remove(followerKey(f.Team, f.User, f.Source))
	}
	return writes
}
