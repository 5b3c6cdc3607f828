package ingest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/store"
)

// A feed that suddenly lists its archive must not alert on it. These tell archive from news.
const (
	archiveAge     = 7 * day
	maxUndatedNews = 500
)

// intake is what a fetched document held.
type intake struct {
	// present is every entry, newest first, under the id that the team knows it by.
	present []domain.Alert
	fresh   int
}

// Adopt records a feed that a user has just fetched in order to subscribe, creating the source if the team
// lacks it. It returns the ids of the feed's entries, newest first.
func (s *Step) Adopt(ctx context.Context, team domain.Team, source domain.Source, response feed.Response) ([]string, error) {
	taken, err := s.ingest(ctx, source, response, true)
	if err != nil {
		return nil, err
	}
	// An entry may stay in a slow feed for longer than the team keeps history.
	ids := alertIDs(taken.present)
	kept, err := s.Store.Alerts(ctx, team.ID, ids)
	if err != nil {
		return nil, err
	}
	return ids, s.Store.SaveAlerts(ctx, team, slices.DeleteFunc(taken.present, func(a domain.Alert) bool { return kept[a.ID].ID != "" }))
}

// ingest turns a fetched document into alerts and the jobs that decide them.
func (s *Step) ingest(ctx context.Context, fetched domain.Source, response feed.Response, create bool) (taken intake, err error) {
	err = store.Retry(ctx, store.MaxTries, func() error {
		old, err := s.Store.Source(ctx, fetched.Team, fetched.ID)
		source := old.Value
		if create && errors.Is(err, domain.ErrNotFound) {
			source = fetched
		} else if err != nil {
			return err
		}
		if create && len(fetched.Headers) > 0 {
			source.Headers = fetched.Headers // these are known to work
		}
		before := source.Poll

		var changes feed.Changes
		if !response.NotModified {
			if changes, err = s.compare(ctx, source, response.Entries); err != nil {
				return err
			}
			changes.Changed = changes.Changed || before.Succeeded.IsZero()
		}
		source = s.succeeded(source, response, changes.Changed)
		taken = s.name(source, changes.Entries)
		if !create && !changes.Changed && source.Poll == before && source.URL == old.Value.URL {
			return nil
		}

		var jobs []domain.Job
		var window []domain.Mark
		if changes.Changed {
			if jobs, window, err = s.stage(ctx, source, before.Succeeded, changes); err != nil {
				return err
			}
		}
		if taken.fresh > 0 {
			source.Poll.LastEntry = s.Now()
		}
		if before.Noticed {
			back, err := s.feedNotice(ctx, source, "is back", "FeedMe can read it again, and has caught up with the entries that it lists.")
			if err != nil {
				return err
			}
			jobs = append(jobs, back...)
		}
		return s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) error {
			return s.Store.CommitPoll(ctx, old, source, window, filed)
		})
	})
	return taken, err
}

// compare tells which entries are new, and returns them newest first.
func (s *Step) compare(ctx context.Context, source domain.Source, entries []feed.Entry) (feed.Changes, error) {
	window, err := s.Store.Window(ctx, source.Team, source.ID)
	if err != nil {
		return feed.Changes{}, err
	}
	changes, err := feed.Compare(window, entries, func(keys []string) ([]domain.Mark, error) {
		return s.Store.Departed(ctx, source.Team, source.ID, keys)
	})
	// Without a date on every entry, the document's own order is the best guess.
	if !slices.ContainsFunc(changes.Entries, func(e feed.Seen) bool { return e.Published.IsZero() }) {
		slices.SortStableFunc(changes.Entries, func(a, b feed.Seen) int { return b.Published.Compare(a.Published) })
	}
	return changes, err
}

// name makes each entry an alert of the source, and gives the new ones their ids.
func (s *Step) name(source domain.Source, entries []feed.Seen) intake {
	now, seed := s.Now(), domain.RandomID(16)
	var taken intake
	for i := range entries {
		e := &entries[i]
		if e.New {
			e.Mark.Alert = domain.AlertID(now, len(entries)-i, seed)
			taken.fresh++
		}
		e.ID, e.Source, e.SourceTitle, e.Private = e.Mark.Alert, source.ID, source.Title, source.Owner != ""
		taken.present = append(taken.present, e.Alert)
	}
	return taken
}

// stage writes all that can be written ahead of a poll's commit, and returns the rest: its jobs and
// its window. If the commit never happens, nothing refers to the alerts and they expire.
func (s *Step) stage(ctx context.Context, source domain.Source, lastPoll time.Time, changes feed.Changes) ([]domain.Job, []domain.Mark, error) {
	team, err := s.Store.Team(ctx, source.Team)
	if err != nil {
		return nil, nil, err
	}
	followers, err := s.Store.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return nil, nil, err
	}
	everyone := domain.Subscribers(followers)
	news, archive := domain.Batch{Users: everyone}, domain.Batch{Users: everyone, Backlog: true}
	edits := domain.Batch{Users: domain.Subscribers(slices.DeleteFunc(followers, func(s domain.Subscription) bool { return !s.Edits }))}

	window := make([]domain.Mark, len(changes.Entries))
	var alerts []domain.Alert
	for i, e := range changes.Entries {
		window[i] = e.Mark
		batch := &news
		switch {
		case e.New && isArchive(e.Published, len(news.Alerts)+len(archive.Alerts), lastPoll):
			batch = &archive
		case e.New:
		case e.Edited && len(edits.Users) > 0 && !lastPoll.IsZero():
			batch, e.Alert = &edits, asEdit(e.Alert, domain.AlertID(s.Now(), len(window)-i, domain.RandomID(16)))
		default:
			continue
		}
		alerts, batch.Alerts = append(alerts, e.Alert), append(batch.Alerts, e.ID)
	}

	var jobs []domain.Job
	for _, batch := range []domain.Batch{news, edits, archive} {
		if len(batch.Alerts) > 0 && len(batch.Users) > 0 {
			batch.Team, batch.Source = source.Team, source.ID
			slices.Reverse(batch.Alerts) // oldest first
			jobs = append(jobs, domain.Job{Batch: &batch})
		}
	}
	departed := map[string]domain.Mark{}
	for _, mark := range changes.Left {
		for _, key := range feed.Keys(mark) {
			departed[key] = mark
		}
	}
	if err := s.Store.SaveDeparted(ctx, source.Team, source.ID, departed); err != nil {
		return nil, nil, err
	}
	return jobs, window, s.Store.SaveAlerts(ctx, team, alerts)
}

// isArchive judges a new entry, which has so many other new ones above it.
func isArchive(published time.Time, above int, lastPoll time.Time) bool {
	switch {
	case lastPoll.IsZero():
		return true
	case published.IsZero():
		return above >= maxUndatedNews
	default:
		return lastPoll.Sub(published) > archiveAge
	}
}

// asEdit makes a changed entry an alert of its own, which rules can tell by attributes.edited.
func asEdit(alert domain.Alert, id string) domain.Alert {
	attributes := map[string]domain.Value{"edited": domain.Flag(true)}
	maps.Copy(attributes, alert.Attributes)
	alert.ID, alert.Title, alert.Attributes = id, "Updated: "+alert.Title, attributes
	return alert
}
