package ingest

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/inbound"
	"feedme/shared/store"
)

// Push accepts alerts into an inbox, and returns how many were news. Once it returns, each of those will be
// decided for each subscriber, or else be backlog for the first.
func (s *Step) Push(ctx context.Context, inbox domain.Source, pushed []inbound.Pushed) (int, error) {
	team, err := s.Store.Team(ctx, inbox.Team)
	if err != nil {
		return 0, fmt.Errorf("reading team %s: %w", inbox.Team, err)
	}
	now := s.Now()
	seed := domain.RandomID(16)
	for i := range pushed {
		alert := &pushed[i].Alert
		alert.ID = domain.AlertID(now, i, seed)
		alert.Source = inbox.ID
		alert.SourceTitle = inbox.Title
		alert.Pushed = true
	}

	accepted := 0
	for part := range slices.Chunk(pushed, store.MaxAcceptedKeys) {
		news := 0
		err := store.Retry(ctx, store.MaxTries, func() (err error) {
			news, err = s.accept(ctx, team, inbox, part)
			return err
		})
		if err != nil {
			return accepted, fmt.Errorf("accepting alerts into inbox %s: %w", inbox.ID, err)
		}
		accepted += news
	}
	return accepted, nil
}

// accept makes one attempt at the transaction that takes some alerts in, and returns how many were news.
func (s *Step) accept(
	ctx context.Context, team domain.Team, inbox domain.Source, pushed []inbound.Pushed,
) (int, error) {
	before, err := s.Store.PushStates(ctx, inbox, keysOf(pushed))
	if err != nil {
		return 0, err
	}
	alerts, acceptance := withoutRepeats(inbox, pushed, before, followedState)
	if len(alerts) == 0 {
		return 0, nil
	}
	followers, err := s.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return 0, err
	}
	if len(followers) == 0 || inbox.Unfollowed > 0 {
		// The window is about to change. The inbox is read first, so that its version guards the followers.
		current, err := s.Store.Source(ctx, inbox.Team, inbox.ID)
		if err != nil {
			return 0, err
		}
		followers, err = s.Store.Followers(ctx, inbox.Team, inbox.ID)
		if err != nil {
			return 0, err
		}
		if len(followers) == 0 {
			alerts, acceptance = withoutRepeats(inbox, pushed, before, unfollowedState)
			return len(alerts), s.keepForFirstFollower(ctx, team, current, alerts, acceptance)
		}
		if err := s.Store.ClearUnfollowed(ctx, current); err != nil {
			return 0, err
		}
	}

	// Alerts go first. If the commit never happens, nothing refers to them and they expire.
	if err := s.Store.SaveAlerts(ctx, team, alerts); err != nil {
		return 0, err
	}
	batch := domain.Batch{
		Team:        team.ID,
		Source:      inbox.ID,
		Alerts:      alertIDs(alerts),
		Users:       domain.Subscribers(followers),
		Operational: slices.ContainsFunc(alerts, func(alert domain.Alert) bool { return alert.Operational }),
	}
	return len(alerts), s.Jobs.Commit(ctx, []domain.Job{{Batch: &batch}}, func(filed []domain.Job) error {
		return s.Store.AcceptForFollowers(ctx, acceptance, filed)
	})
}

func (s *Step) keepForFirstFollower(
	ctx context.Context, team domain.Team, inbox store.Versioned[domain.Source],
	alerts []domain.Alert, acceptance store.Acceptance,
) error {
	if len(alerts) == 0 {
		return nil
	}
	if inbox.Value.Unfollowed+len(alerts) > domain.MaxUnfollowedAlerts {
		return domain.ErrInvalid.Errorf(
			"nobody follows this inbox, and it keeps at most %d alerts for its first follower; follow it, or delete it",
			domain.MaxUnfollowedAlerts)
	}
	if err := s.Store.SaveAlerts(ctx, team, alerts); err != nil {
		return err
	}
	return s.Store.AcceptUnfollowed(ctx, acceptance, inbox, alertIDs(alerts))
}

func keysOf(pushed []inbound.Pushed) []string {
	var keys []string
	for _, p := range pushed {
		if p.Key != "" {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

// followedState is what an inbox with followers remembers of a pushed alert, to know its repeats by.
func followedState(p inbound.Pushed) string { return p.State }

// unfollowedState is what an inbox without followers remembers. An alarm that fires then has reached nobody, so
// it is remembered apart, and the monitor's next repeat is news to whoever follows by that time.
func unfollowedState(p inbound.Pushed) string {
	if p.Alert.Operational && !p.Alert.Resolved {
		return "unheard " + p.State
	}
	return p.State
}

// withoutRepeats returns the alerts that are news to the inbox, and the states that accepting them leaves.
func withoutRepeats(
	inbox domain.Source, pushed []inbound.Pushed, before store.PushStates, stateOf func(inbound.Pushed) string,
) ([]domain.Alert, store.Acceptance) {
	acceptance := store.Acceptance{Inbox: inbox, Before: before, States: map[string]string{}}
	var alerts []domain.Alert
	for _, p := range pushed {
		latest, seen := acceptance.States[p.Key] // the same request may have had the key already
		if !seen {
			latest, seen = before.Of(p.Key)
		}
		if seen && (latest == p.State || latest == stateOf(p)) {
			continue
		}
		if p.Key != "" {
			acceptance.States[p.Key] = stateOf(p)
		}
		alerts = append(alerts, p.Alert)
	}
	return alerts, acceptance
}

func alertIDs(alerts []domain.Alert) []string {
	ids := make([]string, len(alerts))
	for i, alert := range alerts {
		ids[i] = alert.ID
	}
	return ids
}
