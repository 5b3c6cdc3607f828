package feeds

import (
	"context"
	"fmt"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/internal/text"
	"feedme/shared/internal/webaddr"
	"feedme/shared/wire"
)

// Sources lists what the team shares, and the user's own private feeds, by title.
func (s *Service) Sources(ctx context.Context, user domain.User) ([]wire.Source, error) {
	sources, subs, err := s.sourcesAndSubscriptions(ctx, user)
	if err != nil {
		return nil, err
	}
	all := []wire.Source{}
	for _, source := range sources {
		sub, subscribed := subs[source.ID]
		if !subscribed && !canJoin(user, source) {
			continue
		}
		all = append(all, wire.Source{
			ID:         source.ID,
			Kind:       source.Kind,
			Title:      source.Title,
			URL:        shownAddress(sub, source),
			Private:    source.Owner != "",
			Subscribed: subscribed,
			Health:     healthOf(source),
		})
	}
	return text.SortedBy(all, func(source wire.Source) string { return source.Title }), nil
}

// sourcesAndSubscriptions returns all of a team's sources, and a user's subscriptions by source.
func (s *Service) sourcesAndSubscriptions(
	ctx context.Context, user domain.User,
) ([]domain.Source, map[string]domain.Subscription, error) {
	sources, err := s.Store.Sources(ctx, user.Team)
	if err != nil {
		return nil, nil, fmt.Errorf("listing the sources of team %s: %w", user.Team, err)
	}
	subs, err := s.Store.SubscriptionsBySource(ctx, user)
	return sources, subs, err
}

// canJoin reports whether a user may see a source and subscribe to it by its id.
func canJoin(user domain.User, source domain.Source) bool {
	return source.Owner == user.ID || source.Owner == "" && !webaddr.HasHiddenKey(source)
}

// knowsAddress reports whether a subscriber may see the whole of a feed's address.
func knowsAddress(sub domain.Subscription, source domain.Source) bool {
	isPlain := !strings.Contains(source.URL, "?") && !webaddr.MayHoldKey(source.URL)
	return source.Open || sub.URL != "" || isPlain
}

func shownAddress(sub domain.Subscription, source domain.Source) string {
	if knowsAddress(sub, source) {
		return source.URL
	}
	return outbound.Mask(source.URL)
}

func healthOf(source domain.Source) wire.Health {
	poll := source.Poll
	health := wire.Health{
		State:        wire.StateOK,
		Error:        poll.Error,
		FailingSince: poll.FailingSince,
		LastEntry:    poll.LastEntry,
	}
	switch {
	case poll.Gone:
		health.State = wire.StateGone
	case poll.Failures > 0:
		health.State = wire.StateFailing
	case source.Kind == domain.Feed && poll.Succeeded.IsZero():
		health.State = wire.StateWaiting
	}
	return health
}
