package reader_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func TestAReaderThatIsDownLosesNothingAndIsReported(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	liked := s.held("liked noise")
	s.failing("/", http.StatusBadGateway)
	s.like("liked noise")
	held := s.add("noise")
	s.Advance(26 * time.Hour)

	status, err := s.user.Client.Status(t.Context())
	if err != nil || len(status.FailingFeeds) != 1 || status.FailingFeeds[0].Kind != domain.ReaderAccount {
		t.Errorf("the status is %+v (%v), want the reader failing", status, err)
	}
	if title := s.user.Latest().Title; title != "Your reader “Miniflux” has been failing for a day" {
		t.Errorf("the latest alert is %q, want a notice", title)
	}
	s.reader.Intercept(nil)
	s.Advance(7 * time.Hour)
	s.expectRead(held, true)
	s.expectRead(liked, false)
	if _, told := historyByTitle(s.user)["Your reader “Miniflux” is back"]; !told {
		t.Error("the user was not told that the reader is back")
	}
}

func TestANewPasswordIsAskedForAndLosesNothing(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	s.reader.SetPassword("new")
	held := s.add("noise")
	s.Advance(3 * time.Hour)
	reader, err := s.user.Client.Reader(t.Context())
	if err != nil || !strings.Contains(reader.Health.Error, "Settings > Profile > API management") {
		t.Errorf("the health is %+v (%v), want the place to mend it", reader.Health, err)
	}
	s.connect("new")
	s.expectRead(held, true)
}

func TestAMarkThatIsRefusedIsAskedForAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		s.failing("edit-tag", http.StatusInternalServerError)
		id := s.add("noise")
		s.poll()
		s.reader.Intercept(nil)
		s.Advance(15 * time.Minute)
		s.expectRead(id, true)
	})
}

// loseAnswers breaks the connection of each request for a mark, before or after the reader has acted on it.
func (s *scene) loseAnswers(acted bool) {
	s.reader.Intercept(func(w http.ResponseWriter, r *http.Request, reader http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "edit-tag") {
			reader.ServeHTTP(w, r)
			return
		}
		if acted {
			reader.ServeHTTP(httptest.NewRecorder(), r)
		}
		panic(http.ErrAbortHandler)
	})
}

func TestAMarkWithoutAnAnswerNeverUndoesAnUnread(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		s.loseAnswers(true)
		id := s.add("noise")
		for !s.reader.Entry(id).Read {
			s.Advance(time.Second)
		}
		s.reader.SetRead(id, false)
		s.reader.Intercept(nil)
		s.Advance(15 * time.Minute)
		s.expectRead(id, false)
	})
}

func TestAMarkThatNeverArrivedIsRepeatedWhereTheReaderCanTell(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		s.loseAnswers(false)
		id := s.add("noise")
		s.poll()
		s.reader.Intercept(nil)
		s.Advance(15 * time.Minute)
		s.expectRead(id, product == domain.Miniflux)
		s.expectRating("noise", domain.Withdrawn)
	})
}

// meteredTable counts calls, and fails one write, after making it if the fault is late.
type meteredTable struct {
	table.Table
	reads, writes atomic.Int64
	failAt        int64
	late          bool
}

func (m *meteredTable) install(config *host.Config) {
	m.Table = config.Table
	config.Table = m
}

var errCrash = errors.New("the process died")

func (m *meteredTable) write(do func() error) error {
	if m.writes.Add(1) != m.failAt {
		return do()
	}
	if m.late {
		return errors.Join(do(), errCrash)
	}
	return errCrash
}

func (m *meteredTable) Write(ctx context.Context, writes ...table.Write) (applied []bool, err error) {
	err = m.write(func() (err error) {
		applied, err = m.Table.Write(ctx, writes...)
		return err
	})
	return applied, err
}

func (m *meteredTable) Transact(ctx context.Context, writes ...table.Write) error {
	return m.write(func() error { return m.Table.Transact(ctx, writes...) })
}

func (m *meteredTable) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	m.reads.Add(int64(len(keys)))
	return m.Table.Get(ctx, c, keys...)
}

func (m *meteredTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	items, err := m.Table.Query(ctx, r)
	m.reads.Add(int64(len(items)))
	return items, err
}

func TestACrashAtAnyWriteIsFinishedLater(t *testing.T) {
	for _, late := range []bool{false, true} {
		for crashed, n := true, int64(1); crashed; n++ {
			t.Run(fmt.Sprintf("write %d, late %v", n, late), func(t *testing.T) {
				meter := &meteredTable{late: late}
				s := connectedScene(t, domain.Miniflux, meter.install)
				undone := s.held("undone noise")
				s.StepFailed = func(string, error) {}
				meter.failAt = meter.writes.Load() + n

				s.reader.SetRead(undone, false)
				held := s.add("noise")
				kept := s.add("news")
				s.reader.SetStarred(kept, true)
				s.poll()
				crashed = meter.writes.Load() >= meter.failAt
				meter.failAt = 0
				s.Advance(20 * time.Minute)

				s.expectRead(held, true)
				s.expectRead(kept, false)
				s.expectRead(undone, false)
				if alerts, counts := len(s.user.History()), s.user.Counts("").User; alerts != 3 || counts.Up != 2 {
					t.Errorf("there are %d alerts and the ratings %+v, want 3 and 2 likes", alerts, counts)
				}
			})
		}
	}
}

func TestOverlappingSyncsTakeEachEntryOnceAndInventNoLike(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	var ids []domain.EntryID
	for i := range 120 {
		ids = append(ids, s.add(fmt.Sprint("noise ", i)))
	}
	for range 2 { // to take the entries, and to mark them
		var syncs sync.WaitGroup
		for range 4 {
			syncs.Go(func() {
				if err := s.user.Try(http.MethodPost, "/v1/reader/refresh", nil); err != nil {
					t.Error(err)
				}
			})
		}
		syncs.Wait()
		s.Drain()
	}
	s.poll()
	for _, id := range ids {
		s.expectRead(id, true)
	}
	if alerts, counts := len(s.user.History()), s.user.Counts("").User; alerts != len(ids) || counts.Up != 0 {
		t.Errorf("there are %d alerts and the ratings %+v, want %d and none", alerts, counts, len(ids))
	}
}

func TestDisconnectingWaitsForAReaderThatIsDown(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	id := s.held("noise")
	s.failing("/", http.StatusBadGateway)
	result, err := s.user.Client.DisconnectReader(t.Context(), wire.Disconnection{MarkUnread: true})
	if err != nil || result.Finished || !strings.Contains(result.Error, "502") {
		t.Errorf("disconnecting gave %+v (%v), want it unfinished with the cause", result, err)
	}
	later := s.add("later noise")
	s.reader.Intercept(nil)
	s.poll()
	s.expectRead(id, false)
	s.expectRead(later, false)
	if _, err := s.user.Client.Reader(t.Context()); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("the connection is still there: %v", err)
	}
}

func TestTheRepeatOfAQueuedLikeStillBringsAnEntryBack(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	id := s.held("noise")
	request := domain.ThumbRequest{Alert: s.user.Latest().ID, Thumb: domain.Up, At: s.Now()}
	queued := domain.QueuedRating{Team: s.user.Team, User: s.user.ID, Request: request}
	_, err := s.Pipeline.Train.Record(t.Context(), queued) // and the process dies before the follow-up
	s.Must(err)
	s.Must(s.Pipeline.Jobs.Submit(t.Context(), domain.Job{Rating: &queued}))
	s.Drain()
	s.expectRead(id, false)
}

func TestASlowReaderIsCaughtUpWithInParts(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	s.reader.Intercept(func(w http.ResponseWriter, r *http.Request, reader http.Handler) {
		s.SetClock(s.Now().Add(10 * time.Second))
		reader.ServeHTTP(w, r)
	})
	var ids []domain.EntryID
	for i := range 150 {
		ids = append(ids, s.add(fmt.Sprint("noise ", i)))
	}
	s.Advance(30 * time.Minute)
	for _, id := range ids {
		s.expectRead(id, true)
	}
}

func TestEntriesThatAreGoneHoldUpNoOthersInAnOlderMiniflux(t *testing.T) {
	s := newScene(t, domain.Miniflux)
	dropped := s.reader.AddFeed("Dropped", "World")
	for i := range 60 { // more than one look takes
		s.reader.Add(dropped, greadertest.Entry{Title: fmt.Sprint("star ", i), Starred: true})
	}
	s.connect(greadertest.Password)
	s.reader.Intercept(func(w http.ResponseWriter, r *http.Request, reader http.Handler) {
		answer := httptest.NewRecorder()
		reader.ServeHTTP(answer, r)
		if strings.Contains(answer.Body.String(), `"items":[]`) {
			http.Error(w, `{"error_message":"googlereader: no items returned from the database for item IDs: [1]"}`,
				http.StatusBadRequest)
			return
		}
		_, _ = answer.Body.WriteTo(w)
	})
	s.reader.RemoveFeed(dropped)
	s.held("noise")
}
