package reader

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

const (
	// maxAge is the age from which an entry without a record may be one whose record has expired.
	maxAge = store.ReaderEntryLife / 2
	// archiveAge is how old an entry must be when the reader fetches it, to count as part of its feed's archive.
	archiveAge = 24 * time.Hour
	// firstFetchTime is how long a reader may take to fetch a new feed. FreshRSS leaves an import to its next round.
	firstFetchTime = 24 * time.Hour
)

// arrival is an entry that has no alert.
type arrival struct {
	id      domain.EntryID
	entry   greader.Entry
	newStar bool
	// record exists only if the entry had an alert that has expired.
	record record
}

// take stores alerts for those of the arrivals that should have one, and adds their records and batches to the plan.
// If the plan is never committed, nothing refers to the alerts and they expire.
func (r *run) take(ctx context.Context, arrivals []arrival, p *plan) error {
	if len(arrivals) == 0 {
		return nil
	}
	reader := r.reader.Value
	refs := make([]domain.FeedRef, len(arrivals))
	for i, a := range arrivals {
		refs[i] = domain.FeedRef{Team: reader.Team, Source: reader.FeedID(a.entry.Stream)}
	}
	sources, err := r.step.Store.SourcesByID(ctx, table.Strong, refs)
	if err != nil {
		return fmt.Errorf("reading the feeds of a reader's entries: %w", err)
	}

	var alerts []domain.Alert
	seed := domain.RandomID(16)
	for i, a := range arrivals {
		source, followed := sources[refs[i]]
		if !followed || !r.wantsAlert(a) {
			p.left = append(p.left, a.id)
			continue
		}
		r.taken++
		alert := a.entry.Alert
		alert.ID = domain.AlertID(r.step.Now(), r.taken, seed)
		alert.Source = source.ID
		alert.SourceTitle = source.Title
		alert.Private = true
		alert.ReaderEntry = a.id
		alerts = append(alerts, alert)

		cause := r.backlogCause(a, source)
		p.addRecord(a, alert.ID, cause)
		p.addToBatch(reader, alert, cause)
	}

	team, err := r.step.Store.Team(ctx, reader.Team)
	if err != nil {
		return fmt.Errorf("reading team %s: %w", reader.Team, err)
	}
	if err := r.step.Store.SaveAlerts(ctx, team, alerts); err != nil {
		return fmt.Errorf("saving the alerts of user %s's reader: %w", reader.User, err)
	}
	return nil
}

// wantsAlert is true of a new entry, of the sample taken at connecting, and of any entry with a star to count.
func (r *run) wantsAlert(a arrival) bool {
	return a.newStar || r.progress.ToCheck.Has(a.id) || !r.isOld(a)
}

func (r *run) isOld(a arrival) bool {
	return a.id <= r.progress.Floor || a.record.Exists() || r.step.Now().Sub(a.entry.Fetched) > maxAge
}

// backlogCause says why an entry is not news, or is empty if it is.
func (r *run) backlogCause(a arrival, source domain.Source) domain.BacklogCause {
	switch {
	case r.isOld(a):
		return domain.InReaderAtConnecting
	case a.entry.Read:
		return domain.ReadInReader
	case isArchive(a.entry, source):
		return domain.ListedAtSubscribing
	default:
		return ""
	}
}

// isArchive reports whether an entry was old already when the reader first fetched a feed that was added after
// connecting. It goes by when the reader stored the entry, since FeedMe may hear of the feed days later.
func isArchive(entry greader.Entry, feed domain.Source) bool {
	cameWithFeed := entry.Fetched.Before(feed.Imported.Add(firstFetchTime))
	return cameWithFeed && entry.Fetched.Sub(entry.Alert.Published) > archiveAge
}

// addRecord gives an entry its record. Only news can ever be marked read. A mark or a like is left to a later look,
// since both need the decision.
func (p *plan) addRecord(a arrival, alert string, cause domain.BacklogCause) {
	a.record.Value = domain.ReaderEntry{ID: a.id, Alert: alert, State: domain.EntryLeft}
	if cause == "" {
		a.record.Value.State = domain.EntryWaiting
		p.news++
	}
	p.records = append(p.records, a.record)
	p.waits = true
}

// addToBatch has an alert decided together with the plan's others of the same feed and cause.
func (p *plan) addToBatch(reader domain.Reader, alert domain.Alert, cause domain.BacklogCause) {
	i := slices.IndexFunc(p.jobs, func(job domain.Job) bool {
		return job.Batch != nil && job.Batch.Source == alert.Source && job.Batch.BacklogCause == cause
	})
	if i >= 0 {
		p.jobs[i].Batch.Alerts = append(p.jobs[i].Batch.Alerts, alert.ID)
		return
	}
	p.jobs = append(p.jobs, domain.Job{Batch: &domain.Batch{
		Team:         reader.Team,
		Source:       alert.Source,
		Alerts:       []string{alert.ID},
		Users:        []string{reader.User},
		Backlog:      cause != "",
		BacklogCause: cause,
	}})
}
