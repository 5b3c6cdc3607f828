package service

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/source/opml"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// ImportOPML subscribes to the feeds of an OPML file. They are fetched later, and deliver no backlog.
func (s *Service) ImportOPML(ctx context.Context, user domain.User, file []byte) (wire.Imported, error) {
	feeds, unreadable, err := opml.Parse(file)
	if err != nil {
		return wire.Imported{}, err
	}
	subs, err := s.subscriptionsBySource(ctx, user)
	if err != nil {
		return wire.Imported{}, err
	}
	sources, err := s.store.Sources(ctx, user.Team) // one list costs less than reads for each feed of a file
	if err != nil {
		return wire.Imported{}, err
	}
	skipped := views(unreadable, func(entry opml.Skipped) wire.Skipped { return wire.Skipped(entry) })
	known := knownAmong(sources)
	followed := map[string]bool{} // by the address that was given too, from which a feed may have moved
	for _, sub := range subs {
		followed[sub.URL] = true
	}
	var joinings []store.Joining
	for _, f := range feeds {
		source, err := s.feedSource(user, f.URL, wire.Credentials{}, f.Private)
		source = known.resolve(user, source)
		if _, exists := subs[source.ID]; err == nil && (exists || followed[source.URL]) {
			err = errors.New("you follow it already")
		} else if err == nil && len(subs) >= domain.MaxSubscriptions {
			err = errTooManySubscriptions
		}
		if err != nil {
			skipped = append(skipped, wire.Skipped{Title: f.Title, URL: outbound.Mask(f.URL), Why: err.Error()})
			continue
		}
		sub := newSubscription(user)
		sub.Source, sub.URL, sub.Title = source.ID, source.URL, f.Title
		sub.Topics = f.Topics
		subs[source.ID] = sub
		joinings = append(joinings, store.Joining{Subscription: sub, Source: source})
	}
	added, err := s.joinAll(ctx, user, joinings)
	return wire.Imported{Added: added, Skipped: skipped}, err
}

// JoinShared subscribes to every feed that the team shares and the user does not follow yet.
func (s *Service) JoinShared(ctx context.Context, user domain.User) (wire.Imported, error) {
	sources, err := s.store.Sources(ctx, user.Team)
	if err != nil {
		return wire.Imported{}, err
	}
	subs, err := s.subscriptionsBySource(ctx, user)
	if err != nil {
		return wire.Imported{}, err
	}
	var result wire.Imported
	var joinings []store.Joining
	for _, source := range sources {
		if _, exists := subs[source.ID]; exists || source.Kind != domain.Feed || source.Owner != "" {
			continue
		}
		if len(subs)+len(joinings) >= domain.MaxSubscriptions {
			result.Skipped = append(result.Skipped, wire.Skipped{Title: source.Title, URL: maskedURL(source), Why: errTooManySubscriptions.Error()})
			continue
		}
		joinings = append(joinings, store.Joining{Subscription: newSubscription(user), Source: source})
	}
	result.Added, err = s.joinAll(ctx, user, joinings)
	return result, err
}

// joinAll stores subscriptions without fetching. A feed that the team has gives its present entries as
// backlog at once, and a new one gives them at its first poll.
func (s *Service) joinAll(ctx context.Context, user domain.User, joinings []store.Joining) (int, error) {
	known, err := s.store.SourcesByID(ctx, table.Strong, views(joinings, func(j store.Joining) domain.FeedRef {
		return domain.FeedRef{Team: user.Team, Source: j.Source.ID}
	}))
	if err != nil {
		return 0, err
	}
	var added atomic.Int64
	var parts errgroup.Group
	parts.SetLimit(8) // 2,000 feeds must fit the 30 s that API Gateway allows
	for part := range slices.Chunk(joinings, store.MaxJoinings) {
		parts.Go(func() error {
			var unread []domain.FeedRef
			for i, j := range part {
				ref := domain.FeedRef{Team: user.Team, Source: j.Source.ID}
				var present []string
				var err error
				if known[ref].Poll.Succeeded.IsZero() {
					unread = append(unread, ref)
				} else if present, err = s.present(ctx, j.Source); err != nil {
					return err
				}
				part[i] = s.joining(j.Subscription, j.Source, present, 0)
			}
			if err := s.join(ctx, part...); err != nil {
				return err
			}
			added.Add(int64(len(part)))
			s.jobs.SendOrLog(ctx, ingest.PollJobs(unread)...) // a lost poll comes with its slot
			return nil
		})
	}
	err = parts.Wait()
	return int(added.Load()), err
}

// ExportOPML writes a user's feeds, in folders by topic. Credentials are left out.
func (s *Service) ExportOPML(ctx context.Context, user domain.User, w io.Writer) error {
	subs, err := s.Subscriptions(ctx, user)
	if err != nil {
		return err
	}
	subs = slices.DeleteFunc(subs, func(sub wire.Subscription) bool { return sub.Kind != domain.Feed })
	return opml.Write(w, "FeedMe subscriptions of "+user.Name, views(subs, func(sub wire.Subscription) opml.Feed {
		return opml.Feed{URL: sub.URL, Title: sub.Title, Topics: sub.Topics, Private: sub.Private}
	}))
}
