package feeds

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// bulkWorkers lets a change to 2,000 subscriptions fit the 30 s that API Gateway allows.
const bulkWorkers = 16

// ChangeSubscriptions makes one change to several subscriptions. If any of them would refuse it, none is changed.
func (s *Service) ChangeSubscriptions(
	ctx context.Context, user domain.User, request wire.SeveralChange,
) (wire.Affected, error) {
	chosen, err := s.choose(ctx, user, request.Several)
	if err != nil {
		return wire.Affected{}, err
	}
	if len(chosen) > 1 { // "all" includes the subscription that stands for a reader, which has no alerts of its own
		chosen = slices.DeleteFunc(chosen, func(sub wire.Subscription) bool { return sub.Kind == domain.ReaderAccount })
	}
	if err := checkBulkChange(user, chosen, request); err != nil {
		return wire.Affected{}, err
	}
	if err := s.changeRoutesAndTopics(ctx, user, chosen, request); err != nil {
		return wire.Affected{}, err
	}
	rest := wire.SeveralChange{Several: request.Several, Change: request.Change}
	rest.Change.Destinations = nil
	rest.Change.Topics = nil
	err = forEach(chosen, func(sub *wire.Subscription) error {
		changed, err := s.ChangeSubscription(ctx, user, sub.ID, changeFor(*sub, rest))
		if err != nil {
			return fmt.Errorf("changing “%s”: %w", sub.Title, err)
		}
		*sub = changed
		return nil
	})
	return wire.Affected{Subscriptions: chosen}, err
}

// changeRoutesAndTopics makes those two parts of a change, to many subscriptions in a transaction. Each new route
// rewrites the user's record, so workers that set one each would all be in each other's way. Topics are added to and
// taken from those that are stored at that moment, so that two such requests at once lose nothing.
func (s *Service) changeRoutesAndTopics(
	ctx context.Context, user domain.User, subs []wire.Subscription, request wire.SeveralChange,
) error {
	change := request.Change
	if change.Destinations == nil && change.Topics == nil && len(request.AddTopics)+len(request.RemoveTopics) == 0 {
		return nil
	}
	sources := listing.Map(subs, func(sub wire.Subscription) string { return sub.Source })
	return s.Store.UpdateSubscriptions(ctx, user, sources, func(sub *domain.Subscription) error {
		topics := topicsAfter(sub.Topics, request)
		return ApplySubscription(user, sub, wire.SubscriptionChange{Destinations: change.Destinations, Topics: &topics})
	})
}

func topicsAfter(topics []string, request wire.SeveralChange) []string {
	edit.Set(&topics, request.Change.Topics)
	return slices.DeleteFunc(slices.Concat(topics, request.AddTopics), func(topic string) bool {
		return hasTopic(request.RemoveTopics, topic)
	})
}

func checkBulkChange(user domain.User, chosen []wire.Subscription, request wire.SeveralChange) error {
	change := request.Change
	// Sharing is among these since it cannot be undone, and a topic may hold a private feed by oversight.
	ofOne := change.Title != nil || change.Address != nil || change.Credentials != nil || change.Shared
	if ofOne && len(chosen) > 1 {
		return domain.ErrInvalid.Errorf("change a title, an address, credentials or sharing for one feed at a time")
	}
	if err := ApplyFeed(&domain.Source{Owner: user.ID}, change); err != nil {
		return err
	}
	for _, sub := range chosen {
		trial := NewSubscription(user)
		if err := ApplySubscription(user, &trial, changeFor(sub, request)); err != nil {
			return err
		}
	}
	return nil
}

// changeFor returns what a change to several subscriptions means for one of them.
func changeFor(sub wire.Subscription, request wire.SeveralChange) wire.SubscriptionChange {
	change := request.Change
	if sub.Kind != domain.Feed && len(request.IDs) != 1 { // an inbox that is picked among feeds
		change.Interval = nil
		change.UserAgent = nil
	}
	if len(request.AddTopics)+len(request.RemoveTopics) > 0 {
		change.Topics = new(topicsAfter(sub.Topics, request))
	}
	return change
}

// UnsubscribeSeveral ends several subscriptions. Their alerts stay in the history.
func (s *Service) UnsubscribeSeveral(
	ctx context.Context, user domain.User, several wire.Several,
) (wire.Affected, error) {
	chosen, err := s.choose(ctx, user, several)
	if err != nil {
		return wire.Affected{}, err
	}
	for _, sub := range chosen {
		if err := checkRemovable(sub); err != nil {
			return wire.Affected{}, err
		}
	}
	err = forEach(chosen, func(sub *wire.Subscription) error {
		if err := s.Unsubscribe(ctx, user, sub.ID); err != nil {
			return fmt.Errorf("removing “%s”: %w", sub.Title, err)
		}
		return nil
	})
	return wire.Affected{Subscriptions: chosen}, err
}

// choose returns the subscriptions that a request picks, by title. It fails unless it finds all that are named.
func (s *Service) choose(ctx context.Context, user domain.User, several wire.Several) ([]wire.Subscription, error) {
	if (len(several.IDs) == 0) == (several.Topic == "") {
		return nil, domain.ErrInvalid.Errorf("give either the ids of subscriptions or a topic")
	}
	all, err := s.Subscriptions(ctx, user)
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, id := range several.IDs {
		named[id] = true
	}
	chosen := slices.DeleteFunc(all, func(sub wire.Subscription) bool {
		return !named[sub.ID] && !hasTopic(sub.Topics, several.Topic)
	})
	switch {
	case len(chosen) < len(named):
		return nil, domain.ErrNotFound.Errorf("you no longer follow %d of these; nothing was changed",
			len(named)-len(chosen))
	case len(chosen) == 0:
		return nil, domain.ErrNotFound.Errorf("nothing that you follow has the topic %q", several.Topic)
	}
	return chosen, nil
}

func hasTopic(topics []string, topic string) bool {
	return slices.ContainsFunc(topics, func(t string) bool { return strings.EqualFold(text.Line(t), text.Line(topic)) })
}

// forEach works on several subscriptions at once, and returns the first error.
func forEach(subs []wire.Subscription, do func(*wire.Subscription) error) error {
	var workers errgroup.Group
	workers.SetLimit(bulkWorkers)
	for i := range subs {
		workers.Go(func() error {
			return jobs.Recovering(func() error { return do(&subs[i]) })
		})
	}
	return workers.Wait()
}
