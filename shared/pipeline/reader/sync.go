package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader"
	"feedme/shared/store"
)

const (
	// latestRead is how many read entries a sync lists, to find those that were read before FeedMe saw them.
	latestRead = 1000
	// maxLeft and maxStars keep the progress within one record. The oldest entries beyond them are let go.
	maxLeft  = 40_000
	maxStars = 20_000
	// entriesPerLook fits a transaction, in which each entry may have a record and a job.
	entriesPerLook = 48
)

// Result is what a sync came to.
type Result struct {
	// New counts the entries that were taken in as news.
	New int
	// Unfinished asks for another sync soon: an entry waits for its decision, or the time ran out.
	Unfinished bool
}

// run is one sync.
type run struct {
	step     *Step
	reader   store.Versioned[domain.Reader]
	progress domain.ReaderProgress
	client   *greader.Client
	// stop is when the run begins no more work.
	stop time.Time

	// unread, read and starred are the reader's lists.
	unread, read, starred domain.EntrySet
	// left and marked are the entries whose look found or made them so, with nothing more to wait for.
	left, marked []domain.EntryID
	// taken counts the alerts made, and so orders those of one moment.
	taken  int
	result Result
}

// Sync brings the reader that a source stands for in step with FeedMe. Once it has worked for about as long as it is
// given, it leaves the rest to another sync. A failure of the reader is a *greader.Error.
func (s *Step) Sync(ctx context.Context, account domain.Source, workFor time.Duration) (Result, error) {
	r, err := s.newRun(ctx, account.Team, account.Owner)
	if err != nil {
		return Result{}, err
	}
	r.stop = s.Now().Add(workFor)
	if r.reader.Value.Leaving {
		var done bool
		done, err = r.disconnect(ctx, account)
		r.result.Unfinished = !done
	} else {
		err = r.sync(ctx)
	}
	if store.Conflicted(err) { // another sync, or the user, came between
		return Result{New: r.result.New, Unfinished: true}, nil
	}
	return r.result, err
}

func (s *Step) newRun(ctx context.Context, team, user string) (*run, error) {
	reader, err := s.Store.Reader(ctx, team, user)
	if err != nil {
		return nil, err
	}
	progress, err := s.Store.ReaderProgress(ctx, team, user)
	return &run{step: s, reader: reader, progress: progress}, err
}

func (r *run) hasTime() bool { return r.step.Now().Before(r.stop) }

func (r *run) signIn(ctx context.Context) (err error) {
	r.client, err = greader.SignIn(ctx, r.step.Client, r.reader.Value)
	return err
}

// user has the ids by which the store finds the user's records.
func (r *run) user() domain.User {
	return domain.User{Team: r.reader.Value.Team, ID: r.reader.Value.User}
}

func (r *run) sync(ctx context.Context) error {
	if err := r.signIn(ctx); err != nil {
		return err
	}
	if err := r.list(ctx); err != nil {
		return err
	}
	// The feeds are listed after the entries, so that each entry's feed is among them.
	feeds, err := r.client.Feeds(ctx)
	if err != nil {
		return err
	}
	if err := r.followChangedFeeds(ctx, feeds); err != nil {
		return err
	}
	// What was done before a failure is saved too, so that a reader that always fails late is still caught up with.
	err = r.lookAtAll(ctx, r.unaccounted())
	err = errors.Join(err, r.saveProgress(context.WithoutCancel(ctx)))
	if err != nil || r.result.Unfinished {
		return err
	}
	// The stars come once the sample of entries is in the history, since the fit that follows needs both.
	return r.importStars(ctx)
}

func (r *run) list(ctx context.Context) (err error) {
	r.unread, err = r.client.Unread(ctx)
	if err != nil {
		return err
	}
	r.read, err = r.client.LatestRead(ctx, latestRead)
	if err != nil {
		return err
	}
	starred, err := r.client.Starred(ctx)
	r.starred = starred.Newest(maxStars)
	return err
}

// unaccounted returns the entries that need a look.
func (r *run) unaccounted() domain.EntrySet {
	p := r.progress
	return domain.NewEntrySet(slices.Concat(
		r.unread.Above(p.Floor).Without(p.Left), // new ones, and those of ours that the user has marked unread
		r.read.Above(p.Floor).Without(p.Left).Without(p.Marked),
		r.starred.Without(p.Starred),
		p.Starred.Without(r.starred),
		p.ToCheck,
	)...)
}

// lookAtAll takes at least one look, however long the lists took to come.
func (r *run) lookAtAll(ctx context.Context, ids domain.EntrySet) error {
	for len(ids) > 0 {
		some := ids[:min(len(ids), entriesPerLook)]
		if err := r.look(ctx, some); err != nil {
			return err
		}
		ids = ids[len(some):]
		if len(ids) > 0 && !r.hasTime() {
			r.result.Unfinished = true
			return nil
		}
	}
	return nil
}

// saveProgress records the entries that need no further look. It writes nothing if there are none.
func (r *run) saveProgress(ctx context.Context) error {
	left := domain.NewEntrySet(r.left...)
	marked := domain.NewEntrySet(r.marked...)
	done := left.With(marked)
	if len(done) == 0 {
		return nil
	}
	listed := r.unread.With(r.read)
	return r.updateProgress(ctx, func(p *domain.ReaderProgress) {
		p.Left = p.Left.With(left).Within(listed).Above(p.Floor)
		p.Marked = p.Marked.With(marked).Within(listed).Without(p.Left)
		p.Starred = p.Starred.Without(done).With(r.starred.Within(done))
		// One that was asked for since this run began may have been looked at too early.
		p.ToCheck = p.ToCheck.Without(done.Within(r.progress.ToCheck))
		if excess := len(p.Left) - maxLeft; excess > 0 {
			p.Floor = p.Left[excess-1]
			p.Left = p.Left[excess:]
		}
	})
}

func (r *run) updateProgress(ctx context.Context, change func(*domain.ReaderProgress)) error {
	reader := r.reader.Value
	if err := r.step.Store.UpdateReaderProgress(ctx, reader.Team, reader.User, change); err != nil {
		return fmt.Errorf("saving the progress of user %s's reader: %w", reader.User, err)
	}
	return nil
}
