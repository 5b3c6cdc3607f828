package feeds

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
	"feedme/shared/pipeline/jobs"
	"feedme/shared/service/internal/listing"
	"feedme/shared/source/opml"
	"feedme/shared/wire"
)

var errAlreadyFollowed = errors.New("you follow it already")

// ImportOPML subscribes to the feeds of an OPML file. They are fetched later, and what they list now is backlog.
func (s *Service) ImportOPML(ctx context.Context, user domain.User, file []byte) (wire.Imported, error) {
	feeds, unreadable, err := opml.Parse(file)
	if err != nil {
		return wire.Imported{}, err
	}
	if len(feeds)+len(unreadable) == 0 {
		return wire.Imported{}, domain.ErrInvalid.Errorf("the file lists no feeds; export your subscriptions again")
	}
	// One list costs less than reads for each feed of a file.
	sources, subs, err := s.sourcesAndSubscriptions(ctx, user)
	if err != nil {
		return wire.Imported{}, err
	}
	known := knownAmong(sources)
	given := map[string]bool{} // the addresses that the user gave, from which a feed may have moved
	for _, sub := range subs {
		given[sub.URL] = true
		given[sub.Via] = true
	}

	var result wire.Imported
	result.Skipped = listing.Map(unreadable, func(s opml.Skipped) wire.Skipped { return wire.Skipped(s) })
	var joinings []ingest.Joining
	for _, listed := range feeds {
		joining, err := s.joiningFor(user, listed, known, subs)
		_, followed := subs[joining.Source.ID]
		switch {
		case followed, given[listed.URL] && !errors.Is(err, errFollowedAsShared):
			err = errAlreadyFollowed
		case err == nil && len(subs) >= domain.MaxSubscriptions:
			err = errTooManySubscriptions
		}
		if err != nil {
			skipped := wire.Skipped{Title: listed.Title, URL: outbound.Mask(listed.URL), Why: err.Error()}
			result.Skipped = append(result.Skipped, skipped)
			continue
		}
		known.add(joining.Source) // the file may list it again, with a password
		subs[joining.Source.ID] = joining.Subscription
		joinings = append(joinings, joining)
	}
	result.Added, err = s.joinAll(ctx, joinings)
	return result, err
}

// joiningFor returns the subscription that one feed of a file asks for.
func (s *Service) joiningFor(
	user domain.User, listed opml.Feed, known knownFeeds, subs map[string]domain.Subscription,
) (ingest.Joining, error) {
	wish, err := s.wishFor(user, listed.URL, wire.SubscriptionChange{})
	if err != nil {
		return ingest.Joining{}, err
	}
	wish.private = wish.private || listed.Private
	source, err := known.resolve(wish, subs, wish.source.URL)
	if err != nil {
		return ingest.Joining{}, err
	}
	if err := wish.applyTo(&source); err != nil {
		return ingest.Joining{}, err
	}
	sub := NewSubscription(user)
	sub.Source = source.ID
	sub.URL = wish.source.URL
	sub.Title = listed.Title
	sub.Topics = listed.Topics
	return ingest.Joining{Subscription: sub, Source: source}, nil
}

// JoinShared subscribes to every feed that the team shares and the user does not follow yet.
func (s *Service) JoinShared(ctx context.Context, user domain.User) (wire.Imported, error) {
	sources, subs, err := s.sourcesAndSubscriptions(ctx, user)
	if err != nil {
		return wire.Imported{}, err
	}
	known := knownAmong(sources)
	var result wire.Imported
	var joinings []ingest.Joining
	for _, source := range sources {
		_, followed := subs[source.ID]
		if followed || source.Kind != domain.Feed || source.Owner != "" || !canJoin(user, source) {
			continue
		}
		sub := NewSubscription(user)
		sub.Source = source.ID
		skipped := wire.Skipped{Title: source.Title, URL: outbound.Mask(source.URL)}
		_, hasOwnCopy := known.at(user.Team, user.ID, source.URL)
		switch {
		case hasOwnCopy:
			skipped.Why = "you follow it already, as a private feed"
		case len(subs)+len(joinings) >= domain.MaxSubscriptions:
			skipped.Why = errTooManySubscriptions.Error()
		default:
			joinings = append(joinings, ingest.Joining{Subscription: sub, Source: source})
			continue
		}
		result.Skipped = append(result.Skipped, skipped)
	}
	result.Added, err = s.joinAll(ctx, joinings)
	return result, err
}

// joinAll stores subscriptions without fetching, and returns how many it added.
func (s *Service) joinAll(ctx context.Context, joinings []ingest.Joining) (int, error) {
	var total atomic.Int64
	var parts errgroup.Group
	parts.SetLimit(8) // 2,000 feeds must fit the 30 s that API Gateway allows
	for part := range slices.Chunk(joinings, ingest.MaxJoinings) {
		parts.Go(func() error {
			return jobs.Recovering(func() error {
				added, err := s.Ingest.Join(ctx, part)
				total.Add(int64(added))
				return err
			})
		})
	}
	err := parts.Wait()
	return int(total.Load()), err
}

// ExportOPML writes a user's feeds, in folders by topic. Credentials are left out.
func (s *Service) ExportOPML(ctx context.Context, user domain.User, w io.Writer) error {
	subs, err := s.Subscriptions(ctx, user)
	if err != nil {
		return err
	}
	var feeds []opml.Feed
	for _, sub := range subs {
		if sub.Kind == domain.Feed {
			feeds = append(feeds, opml.Feed{URL: sub.URL, Title: sub.Title, Topics: sub.Topics, Private: sub.Private})
		}
	}
	return opml.Write(w, "FeedMe subscriptions of "+user.Name, feeds)
}
