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
	perCommit := store.MaxAcceptedKeys
	if slices.ContainsFunc(pushed, func(p inbound.Pushed) bool { return p.Alert.Alarm() != "" }) {
		perCommit /= 2 // a state writes its alarm's history as well as its key
	}
	for part := range slices.Chunk(pushed, perCommit) {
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
	fresh, acceptance := withoutRepeats(inbox, pushed, before, heardState)
	if len(fresh) == 0 {
		return 0, nil
	}
	followers, current, err := s.followersOf(ctx, inbox)
	if err != nil {
		return 0, err
	}
	listens := func(sub domain.Subscription) bool { return !s.Now().Before(sub.MutedUntil) }
	if !slices.ContainsFunc(followers, listens) {
		fresh, acceptance = withoutRepeats(inbox, pushed, before, unheardState)
	}
	if len(fresh) == 0 {
		return 0, nil
	}
	acceptance.Alarms, err = s.Store.AlarmHistories(ctx, inbox, alarmsOf(fresh))
	if err != nil {
		return 0, err
	}
	news, overtaken := putInOrder(fresh, acceptance.Alarms.ByAlarm)
	alerts := slices.Concat(news, overtaken)
	if len(followers) == 0 {
		return len(alerts), s.keepForFirstFollower(ctx, team, current, alerts, acceptance)
	}

	// Alerts go first. If the commit never happens, nothing refers to them and they expire.
	if err := s.Store.SaveAlerts(ctx, team, alerts); err != nil {
		return 0, err
	}
	users := domain.Subscribers(followers)
	jobs := batchJob(inbox, alertIDs(news), users, "")
	if slices.ContainsFunc(news, func(alert domain.Alert) bool { return alert.Operational }) {
		jobs[0].Batch.Operational = true
	}
	jobs = append(jobs, batchJob(inbox, alertIDs(overtaken), users, domain.Overtaken)...)
	return len(alerts), s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) error {
		return s.Store.AcceptForFollowers(ctx, acceptance, filed)
	})
}

// followersOf returns an inbox's followers. If it has none, it also returns the inbox as it was just before that
// was found. Subscribing rewrites the inbox, so a commit on that version fails if anyone has subscribed since.
func (s *Step) followersOf(
	ctx context.Context, inbox domain.Source,
) (followers []domain.Subscription, current store.Versioned[domain.Source], err error) {
	followers, err = s.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil || len(followers) > 0 && inbox.Unfollowed == 0 {
		return followers, current, err
	}
	current, err = s.Store.Source(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return nil, current, err
	}
	followers, err = s.Store.Followers(ctx, inbox.Team, inbox.ID)
	if err != nil || len(followers) == 0 {
		return nil, current, err
	}
	return followers, current, s.Store.ClearUnfollowed(ctx, current)
}

func (s *Step) keepForFirstFollower(
	ctx context.Context, team domain.Team, inbox store.Versioned[domain.Source],
	alerts []domain.Alert, acceptance store.Acceptance,
) error {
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

// heardState is what an inbox remembers of a pushed alert, to know its repeats by.
func heardState(p inbound.Pushed) string { return p.State }

// unheardState is what an inbox remembers while nobody follows it, or all its followers have muted it. An alarm that
// fires then reaches nobody. So it is remembered apart, and the monitor's next repeat is news once someone listens.
func unheardState(p inbound.Pushed) string {
	if p.Alert.Operational && !p.Alert.Resolved {
		return "unheard " + p.State
	}
	return p.State
}

// withoutRepeats returns the alerts that are news to the inbox, and the states that accepting them leaves.
func withoutRepeats(
	inbox domain.Source, pushed []inbound.Pushed, before store.PushStates, stateOf func(inbound.Pushed) string,
) ([]inbound.Pushed, store.Acceptance) {
	acceptance := store.Acceptance{Inbox: inbox, Before: before, States: map[string]string{}}
	var fresh []inbound.Pushed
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
		fresh = append(fresh, p)
	}
	return fresh, acceptance
}

func alertIDs(alerts []domain.Alert) []string {
	ids := make([]string, len(alerts))
	for i, alert := range alerts {
		ids[i] = alert.ID
	}
	return ids
}
