// Package status tells a user what is failing, among their own feeds and destinations and their channels'.
package status

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/destinations"
	"feedme/shared/service/feeds"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service reports what fails.
type Service struct {
	Store *store.Store

	Destinations *destinations.Service
	Feeds        *feeds.Service
}

// Report reports what fails for a user, and for the shared channels that they manage.
func (s *Service) Report(ctx context.Context, user domain.User) (wire.Status, error) {
	own, err := s.standing(ctx, user)
	if err != nil {
		return wire.Status{}, err
	}
	status := wire.Status{Standing: own, Channels: []wire.ChannelStatus{}, Failing: failures(own)}
	teammates, err := s.Store.Users(ctx, user.Team)
	if err != nil {
		return wire.Status{}, fmt.Errorf("listing the channels of team %s: %w", user.Team, err)
	}
	slices.SortFunc(teammates, func(a, b domain.User) int { return strings.Compare(a.Name, b.Name) })
	for _, channel := range teammates {
		if !user.Manages(channel) {
			continue
		}
		standing, err := s.standing(ctx, channel)
		if err != nil {
			return wire.Status{}, err
		}
		entry := wire.ChannelStatus{ID: channel.ID, Name: channel.Name, Standing: standing}
		status.Channels = append(status.Channels, entry)
		status.Failing += failures(standing)
	}
	return status, nil
}

func (s *Service) standing(ctx context.Context, user domain.User) (wire.Standing, error) {
	subs, err := s.Feeds.Subscriptions(ctx, user)
	if err != nil {
		return wire.Standing{}, fmt.Errorf("listing the subscriptions of user %s: %w", user.ID, err)
	}
	destinations, err := s.Destinations.List(ctx, user)
	if err != nil {
		return wire.Standing{}, fmt.Errorf("listing the destinations of user %s: %w", user.ID, err)
	}
	standing := wire.Standing{Sources: len(subs), Destinations: len(destinations)}
	standing.HasReader = wire.HasReader(subs)
	standing.FailingFeeds = slices.DeleteFunc(subs, func(sub wire.Subscription) bool {
		return sub.Health.State == wire.StateOK || sub.Health.State == wire.StateWaiting
	})
	standing.FailingDestinations = slices.DeleteFunc(destinations, func(d wire.Destination) bool {
		// Unsubscribing is a choice and no fault, unless urgent alerts wait there.
		chosen := d.State == wire.StateUnsubscribed && d.FailingSince.IsZero()
		return d.State == wire.StateOK || d.State == wire.StateUntested || chosen
	})
	return standing, nil
}

func failures(standing wire.Standing) int {
	return len(standing.FailingFeeds) + len(standing.FailingDestinations)
}
