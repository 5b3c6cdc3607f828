package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Subscribe follows a source. If the user does already, it changes what the request names.
func (s *Service) Subscribe(ctx context.Context, user domain.User, request wire.NewSubscription) (wire.Subscription, error) {
	sub := newSubscription(user)
	if err := s.applySubscription(user, &sub, request.SubscriptionChange); err != nil {
		return wire.Subscription{}, err
	}
	subs, err := s.subscriptionsBySource(ctx, user)
	if err != nil {
		return wire.Subscription{}, err
	}
	var source domain.Source
	var present []string
	decide := 0
	switch {
	case (request.URL == "") == (request.Source == ""):
		return wire.Subscription{}, domain.ErrInvalid.Errorf("give either a url or a source")
	case request.URL != "":
		source, present, err = s.fetchNew(ctx, user, request, subs, &sub)
		decide, request.Credentials = 1, nil
	default:
		source, present, err = s.shared(ctx, user, request.Source)
		if err == nil && request.Private && source.Owner == "" {
			err = domain.ErrInvalid.Errorf("the team shares this source; to keep a feed private, subscribe by its url")
		}
	}
	if changed := source; err == nil && (request.Interval != nil || request.Credentials != nil) {
		err = applyFeed(&changed, request.SubscriptionChange) // so that nothing is added if any of it is refused
	}
	if err != nil {
		return wire.Subscription{}, err
	}
	if _, exists := subs[source.ID]; !exists {
		if len(subs) >= domain.MaxSubscriptions {
			return wire.Subscription{}, errTooManySubscriptions
		}
		set(&decide, request.Backlog)
		joining := s.joining(sub, source, present, decide)
		if err := s.join(ctx, joining); err != nil {
			return wire.Subscription{}, err
		}
		if request.Interval == nil && request.Credentials == nil {
			return s.Subscription(ctx, user, subscriptionID(joining.Subscription))
		}
	} else if request.URL != "" {
		if _, err := s.store.UpdateSubscription(ctx, user.Team, user.ID, source.ID, func(old *domain.Subscription) error {
			old.URL, old.Via = sub.URL, cmp.Or(sub.Via, old.Via)
			return nil
		}); err != nil {
			return wire.Subscription{}, err
		}
	}
	sub.Source = source.ID
	return s.ChangeSubscription(ctx, user, subscriptionID(sub), request.SubscriptionChange)
}

var (
	errTooManySubscriptions = domain.ErrInvalid.Errorf("a user has at most %d subscriptions; delete one first", domain.MaxSubscriptions)
	errFollowedAsShared     = domain.ErrInvalid.Errorf("you follow this feed as one that the team shares; delete that subscription, " +
		"then add it again as private or with its credentials")
)

func newSubscription(user domain.User) domain.Subscription {
	return domain.Subscription{Team: user.Team, User: user.ID, Mode: domain.Auto, Timing: domain.Instant}
}

// fetchNew reads the feed at the requested address, and returns it with its entries, newest first.
// It notes the feed's address on sub.
func (s *Service) fetchNew(ctx context.Context, user domain.User, request wire.NewSubscription, subs map[string]domain.Subscription, sub *domain.Subscription) (domain.Source, []string, error) {
	var credentials wire.Credentials
	set(&credentials, request.Credentials)
	source, err := s.feedSource(user, request.URL, credentials, request.Private)
	if err != nil {
		return source, nil, err
	}
	if _, exists := subs[source.ID]; !exists && len(subs) >= domain.MaxSubscriptions {
		return source, nil, errTooManySubscriptions
	}
	team, err := s.store.Team(ctx, user.Team)
	if err != nil {
		return source, nil, err
	}
	address, response, err := s.ingest.Find(ctx, feed.Request{URL: source.URL, Headers: source.Headers})
	if err != nil {
		return source, nil, err
	}
	if address != source.URL {
		sub.Via = source.URL
	}
	known, err := s.knownAt(ctx, user, source.URL, address)
	if err != nil {
		return source, nil, err
	}
	// The team may have the feed under the address that it has just been found to have left.
	before := known.resolve(user, source)
	if source = known.resolve(user, locate(source, address)); response.MovedTo != "" && known.has(before) && !known.has(source) {
		source.ID, source.Owner = before.ID, before.Owner
	}
	if _, follows := subs[known.shared(user.Team, address).ID]; follows && source.Owner != "" {
		return source, nil, errFollowedAsShared
	}
	sub.URL = address
	present, err := s.ingest.Adopt(ctx, team, source, response)
	return source, present, err
}

// shared returns one of the team's sources with the entries that it has now.
func (s *Service) shared(ctx context.Context, user domain.User, id string) (domain.Source, []string, error) {
	source, err := s.store.Source(ctx, user.Team, id)
	if errors.Is(err, domain.ErrNotFound) || err == nil && !visible(source.Value, user) {
		return domain.Source{}, nil, domain.ErrNotFound.Errorf("the team has no such source; check the id")
	}
	if err != nil {
		return domain.Source{}, nil, err
	}
	present, err := s.present(ctx, source.Value)
	return source.Value, present, err
}

func (s *Service) present(ctx context.Context, source domain.Source) ([]string, error) {
	window, err := s.store.Window(ctx, source.Team, source.ID)
	return views(window, func(mark domain.Mark) string { return mark.Alert }), err
}

// joining has the newest of the present entries decided, and the rest put in the history as backlog.
func (s *Service) joining(sub domain.Subscription, source domain.Source, present []string, decide int) store.Joining {
	sub.Source = source.ID
	joining := store.Joining{Subscription: sub, Source: source}
	decide = min(max(decide, 0), len(present))
	for i, alerts := range [][]string{present[:decide], present[decide:]} {
		if len(alerts) > 0 {
			batch := domain.Batch{Team: sub.Team, Source: source.ID, Alerts: slices.Sorted(slices.Values(alerts)), Users: []string{sub.User}, Backlog: i == 1}
			joining.Jobs = append(joining.Jobs, domain.Job{Batch: &batch})
		}
	}
	return joining
}

// join writes subscriptions together with their jobs.
func (s *Service) join(ctx context.Context, joinings ...store.Joining) error {
	var all []domain.Job
	for _, joining := range joinings {
		all = append(all, joining.Jobs...)
	}
	return s.jobs.Commit(ctx, all, func(filed []domain.Job) error {
		return s.store.Subscribe(ctx, joinings, filed)
	})
}
