// Package reader keeps a user's feed reader and FeedMe in step: it takes the reader's entries in as alerts, marks
// read what was held, and turns stars and "unread" into ratings. It runs within the poll step. Start at Step.Sync.
//
// A sync lists the reader's unread, lately read and starred entries, and compares those lists with the user's
// domain.ReaderProgress. Each entry that they do not account for gets a look. A look reads the entry's record, its
// decision and its rating, then asks the reader how the entry stands, and lets the pure function advance say what
// follows. An entry that still waits for something is not added to the progress, so the next sync looks again.
// That one rule finishes whatever an outage or a crash interrupted.
//
// Syncs take no lease. A record changes only if it is as it was read, in one transaction with the jobs that follow.
package reader

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step syncs readers. It is safe for concurrent use.
type Step struct {
	Store  *store.Store
	Jobs   *jobs.Dispatcher
	Client *http.Client
	Now    func() time.Time
}

// PollJob returns the job that syncs a user's reader.
func PollJob(team, user string) domain.Job {
	return domain.Job{Feeds: []domain.FeedRef{{Team: team, Source: domain.ReaderSourceID(team, user)}}}
}

// Recheck has an entry looked at soon, because FeedMe's view of it has changed: it was liked, or a second look kept
// it. The request is stored, so it outlasts a reader that is down. It does nothing for an entry that is left to
// the user.
func (s *Step) Recheck(ctx context.Context, team, user string, entry domain.EntryID) error {
	records, err := s.Store.ReaderEntries(ctx, domain.Reader{Team: team, User: user}, []domain.EntryID{entry})
	if err != nil {
		return err
	}
	if !records[0].Exists() || records[0].Value.State == domain.EntryLeft {
		return nil
	}
	err = s.Store.UpdateReaderProgress(ctx, team, user, func(p *domain.ReaderProgress) {
		p.ToCheck = p.ToCheck.With(domain.EntrySet{entry})
	})
	if _, disconnected := domain.RefusalOf(err); disconnected {
		return nil
	}
	if err != nil {
		return fmt.Errorf("asking for a look at an entry of user %s's reader: %w", user, err)
	}
	s.Jobs.SendOrLog(ctx, PollJob(team, user))
	return nil
}
