package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/store"
)

// Fetched is a feed that has just been read, with whatever must be recorded in the same transaction.
type Fetched struct {
	// Source is the feed as it was before the fetch. If the team lacks it, it is created for the Subscriber.
	Source   domain.Source
	Response feed.Response
	// Change, if set, alters the feed's settings, or refuses. It may be called more than once.
	Change func(*domain.Source) error
	// Subscriber, if set, follows the feed from now on. Decide is how many of the feed's newest entries are decided
	// for them like new ones. The rest are backlog.
	Subscriber *domain.Subscription
	Decide     int
}

// Ingest turns a fetched feed into alerts and the jobs that decide them, and returns how many entries were new.
func (s *Step) Ingest(ctx context.Context, fetched Fetched) (fresh int, err error) {
	err = store.Retry(ctx, store.MaxTries, func() error {
		fresh, err = s.ingestOnce(ctx, fetched)
		return err
	})
	return fresh, err
}

// ingestOnce fails with store.ErrChanged if the feed was polled, changed or joined meanwhile.
func (s *Step) ingestOnce(ctx context.Context, fetched Fetched) (int, error) {
	old, before, err := s.readCurrent(ctx, fetched)
	if err != nil {
		return 0, err
	}
	changes, err := s.compare(ctx, before, fetched.Response)
	if err != nil {
		return 0, err
	}
	source := afterSuccess(before, fetched.Response, changes.Changed, s.Now())
	byUser := fetched.Change != nil || fetched.Subscriber != nil
	if !byUser && !changes.Changed && source.Poll == before.Poll && source.URL == before.URL {
		return 0, nil // the usual case, which costs no write
	}
	if err := s.followIncidents(ctx, source, changes.Entries); err != nil {
		return 0, err
	}
	fresh := s.assignIDs(source, changes.Entries)
	if fresh > 0 {
		source.Poll.LastEntry = s.Now()
	}

	var jobs []domain.Job
	if changes.Changed || fetched.Subscriber != nil {
		jobs, err = s.prepareCommit(ctx, before, changes, fetched)
		if err != nil {
			return 0, err
		}
	}
	recovered, err := s.recoveryNotice(ctx, before)
	if err != nil {
		return 0, err
	}
	update := store.SourceUpdate{Old: old, Source: source, Subscriber: fetched.Subscriber}
	if changes.Changed {
		update.Window = marksOf(changes.Entries)
	}
	return fresh, s.commit(ctx, append(jobs, recovered...), update)
}

// commit writes sources together with the jobs that must follow from them.
func (s *Step) commit(ctx context.Context, jobs []domain.Job, updates ...store.SourceUpdate) error {
	return s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) error {
		return s.Store.CommitSources(ctx, updates, filed)
	})
}

var errReaddressed = domain.ErrInvalid.Errorf("the feed's address has just changed; try again")

// readCurrent returns a feed as it is stored now, and as it is with the user's change.
func (s *Step) readCurrent(
	ctx context.Context, fetched Fetched,
) (store.Versioned[domain.Source], domain.Source, error) {
	old, err := s.Store.Source(ctx, fetched.Source.Team, fetched.Source.ID)
	source := old.Value
	switch {
	case errors.Is(err, domain.ErrNotFound) && fetched.Subscriber != nil:
		source = fetched.Source
		source.Poll = domain.PollState{}
	case err != nil:
		return old, source, err
	case source.Owner != fetched.Source.Owner, source.URL != fetched.Source.URL:
		return old, source, errReaddressed
	}
	if fetched.Change == nil {
		return old, source, nil
	}
	err = fetched.Change(&source)
	return old, source, err
}

// compare tells which entries are new, and returns them newest first.
func (s *Step) compare(ctx context.Context, source domain.Source, response feed.Response) (feed.Changes, error) {
	if response.NotModified {
		return feed.Changes{}, nil
	}
	window, err := s.Store.Window(ctx, source.Team, source.ID)
	if err != nil {
		return feed.Changes{}, fmt.Errorf("reading the marks of feed %s: %w", source.ID, err)
	}
	changes, err := feed.Compare(window, response.Entries, func(keys []string) ([]domain.Mark, error) {
		return s.Store.Departed(ctx, source.Team, source.ID, keys)
	})
	if err != nil {
		return feed.Changes{}, fmt.Errorf("reading the departed marks of feed %s: %w", source.ID, err)
	}
	// A first poll may find the window that the feed had when its last follower left.
	changes.Changed = changes.Changed || source.Poll.Succeeded.IsZero()
	// Without a date on every entry, the document's own order is the best guess.
	if !slices.ContainsFunc(changes.Entries, func(e feed.Seen) bool { return e.Published.IsZero() }) {
		slices.SortStableFunc(changes.Entries, func(a, b feed.Seen) int { return b.Published.Compare(a.Published) })
	}
	return changes, nil
}

// assignIDs makes each entry an alert of the source. It gives the new ones their ids, and returns how many they are.
func (s *Step) assignIDs(source domain.Source, entries []feed.Seen) (fresh int) {
	now := s.Now()
	seed := domain.RandomID(16)
	for i := range entries {
		e := &entries[i]
		if e.New {
			e.Mark.Alert = domain.AlertID(now, len(entries)-i, seed)
			fresh++
		}
		e.ID = e.Mark.Alert
		e.Source = source.ID
		e.SourceTitle = source.Title
		e.Private = source.Owner != ""
	}
	return fresh
}

// marksOf returns the feed's new window. For no entries it is empty and not nil, since nil would keep the old window.
func marksOf(entries []feed.Seen) []domain.Mark {
	marks := make([]domain.Mark, len(entries))
	for i, e := range entries {
		marks[i] = e.Mark
	}
	return marks
}

// prepareCommit writes all that can be written ahead of a poll's commit, and returns the jobs to file with it.
// If the commit never happens, nothing refers to the alerts and they expire.
func (s *Step) prepareCommit(
	ctx context.Context, source domain.Source, changes feed.Changes, fetched Fetched,
) ([]domain.Job, error) {
	followers, err := s.Store.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of feed %s: %w", source.ID, err)
	}
	groups := groupEntries(source, changes.Entries, s.Now())
	wantEdits := slices.DeleteFunc(slices.Clone(followers), func(f domain.Subscription) bool { return !f.Edits })
	var edits []domain.Alert
	if len(wantEdits) > 0 {
		edits = s.asEdits(groups.edited)
	}

	alerts, err := s.alertsToSave(ctx, source, changes.Entries, groups, fetched)
	if err != nil {
		return nil, err
	}
	team, err := s.Store.Team(ctx, source.Team)
	if err != nil {
		return nil, fmt.Errorf("reading team %s: %w", source.Team, err)
	}
	alerts = append(alerts, edits...)
	markBoilerplate(alerts, changes.Entries)
	if err := s.Store.SaveAlerts(ctx, team, alerts); err != nil {
		return nil, fmt.Errorf("saving the alerts of feed %s: %w", source.ID, err)
	}
	if err := s.saveDeparted(ctx, source, changes.Left); err != nil {
		return nil, err
	}

	jobs := slices.Concat(
		batchJob(source, groups.news, domain.Subscribers(followers), ""),
		batchJob(source, alertIDs(edits), domain.Subscribers(wantEdits), ""),
		batchJob(source, groups.backlog, domain.Subscribers(followers), groups.cause),
	)
	if fetched.Subscriber == nil {
		return jobs, nil
	}
	welcome, err := s.joiningJobs(ctx, source, *fetched.Subscriber, marksOf(changes.Entries), fetched.Decide)
	return append(jobs, welcome...), err
}

// backlogTexts is how many of a feed's newest entries keep their whole text although they are backlog. Only
// rules read that text, and they see backlog only if a later subscriber asks for it to be decided.
const backlogTexts = 10

// alertsToSave returns the alerts of the new entries. Where someone gets the feed's whole list, it adds those of
// known entries that are no longer stored: an entry may stay in a slow feed for longer than history is kept.
func (s *Step) alertsToSave(
	ctx context.Context, source domain.Source, entries []feed.Seen, groups entryGroups, fetched Fetched,
) ([]domain.Alert, error) {
	listsAll := fetched.Subscriber != nil || source.Poll.Succeeded.IsZero()
	var known []string
	for _, e := range entries {
		if listsAll && !e.New {
			known = append(known, e.ID)
		}
	}
	stored, err := s.Store.Alerts(ctx, source.Team, known)
	if err != nil {
		return nil, fmt.Errorf("reading the alerts of feed %s: %w", source.ID, err)
	}
	isNews := map[string]bool{}
	for _, id := range groups.news {
		isNews[id] = true
	}

	alerts := make([]domain.Alert, 0, len(groups.news))
	saved := map[string]bool{} // an entry that is listed twice has one alert
	for i, e := range entries {
		_, isStored := stored[e.ID]
		decided := isNews[e.ID] || i < fetched.Decide
		wanted := e.New || listsAll && !isStored || decided && e.Text != "" // a text expires before its alert
		if !wanted || saved[e.ID] {
			continue
		}
		if !decided && i >= backlogTexts && e.Text != "" {
			e.Text = ""
			e.Abridged = true
		}
		saved[e.ID] = true
		alerts = append(alerts, e.Alert)
	}
	return alerts, nil
}

// saveDeparted remembers the marks of entries that have left the feed, in case they return.
func (s *Step) saveDeparted(ctx context.Context, source domain.Source, left []domain.Mark) error {
	departed := map[string]domain.Mark{}
	for _, mark := range left {
		for _, key := range feed.Keys(mark) {
			departed[key] = mark
		}
	}
	if err := s.Store.SaveDeparted(ctx, source.Team, source.ID, departed); err != nil {
		return fmt.Errorf("saving the departed marks of feed %s: %w", source.ID, err)
	}
	return nil
}

// asEdits makes each changed entry an alert of its own, which rules can tell by attributes.edited.
func (s *Step) asEdits(edited []domain.Alert) []domain.Alert {
	seed := domain.RandomID(16)
	edits := make([]domain.Alert, len(edited))
	for i, alert := range edited {
		attributes := map[string]domain.Value{"edited": domain.Flag(true)}
		maps.Copy(attributes, alert.Attributes)
		alert.Attributes = attributes
		alert.ID = domain.AlertID(s.Now(), len(edited)-i, seed)
		alert.Title = "Updated: " + alert.Title
		edits[i] = alert
	}
	return edits
}

// batchJob returns the job that has alerts decided for users, or none if there are none of either.
// With a cause, the alerts are backlog.
func batchJob(source domain.Source, alerts, users []string, cause domain.BacklogCause) []domain.Job {
	if len(alerts) == 0 || len(users) == 0 {
		return nil
	}
	return []domain.Job{{Batch: &domain.Batch{
		Team:         source.Team,
		Source:       source.ID,
		Alerts:       slices.Compact(slices.Sorted(slices.Values(alerts))), // oldest first
		Users:        users,
		Backlog:      cause != "",
		BacklogCause: cause,
	}}}
}
