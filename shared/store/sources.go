package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func sourceKey(team, id string) table.Key { return in(partition(team, "sources"), id) }

// Source returns one source.
func (s *Store) Source(ctx context.Context, team, id string) (Versioned[domain.Source], error) {
	return get[domain.Source](ctx, s, sourceKey(team, id), "source")
}

// Sources returns a team's sources, private ones included.
func (s *Store) Sources(ctx context.Context, team string) ([]domain.Source, error) {
	return list[domain.Source](ctx, s, whole(partition(team, "sources")))
}

// SourcesByID returns those of the sources that exist.
func (s *Store) SourcesByID(
	ctx context.Context, c table.Consistency, refs []domain.FeedRef,
) (map[domain.FeedRef]domain.Source, error) {
	return getMap[domain.FeedRef, domain.Source](ctx, s, c, refs, func(r domain.FeedRef) table.Key {
		return sourceKey(r.Team, r.Source)
	})
}

// movedKey leads from an AddressID to the id of the feed that has moved there. Other feeds need no such row.
func movedKey(team, addressID string) table.Key { return in(partition(team, "moved"), addressID) }

// FeedsAt returns the feeds that have one of the AddressIDs now, and any that had one at first.
func (s *Store) FeedsAt(ctx context.Context, team string, addressIDs []string) ([]domain.Source, error) {
	moved, err := getMap[string, string](ctx, s, table.Strong, addressIDs, func(id string) table.Key {
		return movedKey(team, id)
	})
	if err != nil {
		return nil, err
	}
	ids := append(slices.Collect(maps.Values(moved)), addressIDs...)
	feeds, err := getMap[string, domain.Source](ctx, s, table.Strong, ids, func(id string) table.Key {
		return sourceKey(team, id)
	})
	return slices.SortedFunc(maps.Values(feeds), func(a, b domain.Source) int { return cmp.Compare(a.ID, b.ID) }), err
}

// reindex returns the writes that keep the rows which lead to a source in step. Either may be the zero Source.
func reindex(from, to domain.Source) []table.Write {
	writes := reslot(from, to)
	if from.URL == to.URL && from.Owner == to.Owner {
		return writes
	}
	if from.URL != "" && from.AddressID() != from.ID {
		writes = append(writes, remove(movedKey(from.Team, from.AddressID())))
	}
	if to.URL != "" && to.AddressID() != to.ID {
		writes = append(writes, put(movedKey(to.Team, to.AddressID()), to.ID))
	}
	return writes
}

// saveSource returns the writes that replace a source.
func saveSource(old Versioned[domain.Source], source domain.Source) []table.Write {
	if old.Exists() {
		source.RememberFormer(old.Value)
	}
	return append(reindex(old.Value, source), putIf(old.unchanged(), sourceKey(source.Team, source.ID), source))
}

// SourcesToUpdate returns a record for each of the sources, in order. One that does not exist is zero.
func (s *Store) SourcesToUpdate(ctx context.Context, refs []domain.FeedRef) ([]Versioned[domain.Source], error) {
	keys := make([]table.Key, len(refs))
	for i, ref := range refs {
		keys[i] = sourceKey(ref.Team, ref.Source)
	}
	return getAll[domain.Source](ctx, s, table.Strong, keys...)
}

// SourceUpdate replaces or creates a source. The source's version guards its window and its followers too, so Old
// must have been read before they were.
type SourceUpdate struct {
	Old    Versioned[domain.Source]
	Source domain.Source
	// Window, unless nil, replaces the marks of the entries that the feed lists.
	Window []domain.Mark
	// Subscriber, if set, is a new subscription to the source. Those of one commit are all one user's.
	Subscriber *domain.Subscription
}

// CommitSources updates distinct sources and files the jobs that follow from that. All happens or nothing does,
// so an entry is never marked seen without the promise of its decisions, and a feed never lacks a follower.
// Of overlapping commits, all but one get ErrChanged.
func (s *Store) CommitSources(ctx context.Context, updates []SourceUpdate, jobs []domain.Job) error {
	var writes []table.Write
	var subs []domain.Subscription
	for _, update := range updates {
		leftovers, err := s.leftoverFollowers(ctx, update)
		if err != nil {
			return err
		}
		writes = append(writes, leftovers...)
		writes = append(writes, saveSource(update.Old, update.Source)...)
		if update.Window != nil {
			writes = append(writes, put(windowKey(update.Source.Team, update.Source.ID), update.Window))
		}
		if update.Subscriber != nil {
			writes = append(writes, saveSubscription(table.Always, *update.Subscriber)...)
			subs = append(subs, *update.Subscriber)
		}
	}
	guard, err := s.guardRoutes(ctx, subs)
	if err != nil {
		return err
	}
	return s.commit(ctx, slices.Concat(writes, guard, filings(jobs))...)
}

// UpdateSource changes a source. Change may be called more than once.
func (s *Store) UpdateSource(
	ctx context.Context, team, id string, change func(*domain.Source) error,
) (domain.Source, error) {
	var source domain.Source
	err := Retry(ctx, MaxTries, func() error {
		old, err := s.Source(ctx, team, id)
		if err != nil {
			return err
		}
		source = old.Value
		if err := change(&source); err != nil {
			return err
		}
		return s.commit(ctx, saveSource(old, source)...)
	})
	return source, err
}

// DropSource deletes a source, with its credentials, unless someone follows it.
func (s *Store) DropSource(ctx context.Context, team, id string) error {
	return Retry(ctx, MaxTries, func() error {
		// Subscribing rewrites the source, so its version also guards the list of followers read after it.
		old, err := lookup[domain.Source](ctx, s, sourceKey(team, id))
		if err != nil || !old.Exists() {
			return err
		}
		followers, err := s.Followers(ctx, team, id)
		if err != nil || len(followers) > 0 {
			return err
		}
		writes, err := s.removeFeed(ctx, old)
		if err != nil {
			return err
		}
		return s.commit(ctx, writes...)
	})
}

// removeFeed returns the writes that delete a feed, with its credentials, unless it has changed.
func (s *Store) removeFeed(ctx context.Context, old Versioned[domain.Source]) ([]table.Write, error) {
	team, id := old.Value.Team, old.Value.ID
	window, err := s.Window(ctx, team, id)
	if err != nil {
		return nil, err
	}
	drop := remove(sourceKey(team, id))
	drop.If = old.unchanged()
	writes := append(reindex(old.Value, domain.Source{}), drop)
	if len(window) > 0 {
		// Kept for a while, so that someone who subscribes again is not sent the same entries.
		until := s.now().AddDate(0, 0, domain.DefaultHistoryDays)
		writes = append(writes, expiring(put(windowKey(team, id), window), until))
	}
	return writes, nil
}
