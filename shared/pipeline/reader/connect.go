package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/source/greader"
	"feedme/shared/store"
)

// Connect tries a new connection, notes what the reader has now, and stores the connection with the reader's feeds.
// If the reader fails, the error is a *greader.Error and nothing is stored.
func (s *Step) Connect(ctx context.Context, reader domain.Reader) error {
	client, err := greader.SignIn(ctx, s.Client, reader)
	if err != nil {
		return err
	}
	present, err := client.All(ctx)
	if err != nil {
		return err
	}
	starred, err := client.Starred(ctx)
	if err != nil {
		return err
	}
	feeds, err := client.Feeds(ctx)
	if err != nil {
		return err
	}

	reader.Connected = s.Now()
	progress := domain.ReaderProgress{
		Starred:  starred.Newest(maxStars),
		ToImport: starred.Newest(domain.MaxExamples),
		// The filter sets its threshold on a sample of what the user gets. With these it can do so at once.
		ToCheck: present.Without(starred).Newest(filter.StreamSize),
	}
	if all := present.With(starred); len(all) > 0 {
		progress.Floor = slices.Max(all)
	}
	account := newSource(reader, domain.ReaderSourceID(reader.Team, reader.User), string(reader.Product))
	account.Source.Kind = domain.ReaderAccount
	account.Source.Poll.Succeeded = s.Now()
	err = s.Jobs.Commit(ctx, []domain.Job{PollJob(reader.Team, reader.User)}, func(filed []domain.Job) error {
		return s.Store.CreateReader(ctx, reader, progress, account, filed)
	})
	if errors.Is(err, store.ErrChanged) {
		return domain.ErrExists.Errorf("a reader is connected already; disconnect it first")
	}
	if err != nil {
		return fmt.Errorf("storing the reader of user %s: %w", reader.User, err)
	}

	// The first sync would add the feeds too, but the user is about to look for them.
	r, err := s.newRun(ctx, reader.Team, reader.User)
	if err != nil {
		return err
	}
	if err := r.followFeeds(ctx, feeds); err != nil && !store.Conflicted(err) {
		return err
	}
	return nil
}

// entriesPerPage is how many records of entries a disconnection undoes at a time.
const entriesPerPage = 250

// disconnect erases a connection that the user has ended, a page at a time. If they asked for it, each page's
// entries are first marked unread again. It reports whether it has finished.
func (r *run) disconnect(ctx context.Context, account domain.Source) (done bool, err error) {
	if err := r.followFeeds(ctx, nil); err != nil {
		return false, err
	}
	reader := r.reader.Value
	var starred domain.EntrySet
	if reader.Unmark {
		if err := r.signIn(ctx); err != nil {
			return false, err
		}
		starred, err = r.client.Starred(ctx)
		if err != nil {
			return false, err
		}
	}

	for r.hasTime() {
		page, err := r.step.Store.OldestReaderEntries(ctx, reader, entriesPerPage)
		if err != nil {
			return false, err
		}
		if len(page) == 0 {
			return true, r.step.Store.DeleteReader(ctx, r.reader, account)
		}
		if reader.Unmark {
			if slices.ContainsFunc(page, func(e domain.ReaderEntry) bool { return beingMarked(e, r.step.Now()) }) {
				return false, nil // that mark could land after ours
			}
			if err := r.client.MarkUnread(ctx, markedAmong(page).Without(starred)); err != nil {
				return false, err
			}
		}
		if err := r.step.Store.DeleteReaderEntries(ctx, reader, page); err != nil {
			return false, err
		}
	}
	return false, nil
}

// markedAmong returns the entries that FeedMe has marked read, or may have.
func markedAmong(entries []domain.ReaderEntry) domain.EntrySet {
	var marked []domain.EntryID
	for _, entry := range entries {
		if entry.State == domain.EntryMarked || entry.State == domain.EntryMarking {
			marked = append(marked, entry.ID)
		}
	}
	return domain.NewEntrySet(marked...)
}
