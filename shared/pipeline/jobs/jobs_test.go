package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table/bolt"
)

// fixture is a dispatcher on a real table, with a clock that the test moves. It stands in for the queues itself.
type fixture struct {
	*Dispatcher
	t   *testing.T
	now time.Time
	log strings.Builder

	sent []domain.Job
	// sendErr, if set, fails every send.
	sendErr error
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, now: time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)}
	clock := func() time.Time { return f.now }
	file, err := bolt.Open(filepath.Join(t.TempDir(), "table.db"), clock, bolt.Options{NoSync: true})
	f.must(err)
	t.Cleanup(func() { f.must(file.Close()) })
	log := slog.New(slog.NewTextHandler(&f.log, nil))
	f.Dispatcher = &Dispatcher{Store: store.New(file, clock), Queues: recorder{f}, Now: clock, Log: log}
	return f
}

type recorder struct{ f *fixture }

func (r recorder) Send(_ context.Context, _ queue.Name, messages ...queue.Message) error {
	if r.f.sendErr != nil {
		return r.f.sendErr
	}
	for _, message := range messages {
		var job domain.Job
		r.f.must(json.Unmarshal(message.Body, &job))
		r.f.sent = append(r.f.sent, job)
	}
	return nil
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// take returns the jobs that were sent since the last call, of which there must be so many.
func (f *fixture) take(want int) []domain.Job {
	f.t.Helper()
	sent := f.sent
	f.sent = nil
	if len(sent) != want {
		f.t.Fatalf("%d jobs were sent, want %d", len(sent), want)
	}
	return sent
}

func (f *fixture) expectFiled(want int) {
	f.t.Helper()
	filed, err := f.Store.AllJobs(f.t.Context())
	f.must(err)
	if len(filed) != want {
		f.t.Fatalf("%d jobs are filed, want %d", len(filed), want)
	}
}

// sendDueAfter lets time pass, and then does what the schedule step does.
func (f *fixture) sendDueAfter(d time.Duration) {
	f.t.Helper()
	f.now = f.now.Add(d)
	f.must(f.SendDue(f.t.Context()))
}

func refit(user string) domain.Job { return domain.Job{Refit: &domain.Refit{Team: "t", User: user}} }

func TestNothingIsSentIfTheWriteFails(t *testing.T) {
	f := newFixture(t)
	refused := errors.New("refused")
	err := f.Commit(t.Context(), []domain.Job{refit("ada")}, func([]domain.Job) error { return refused })
	if !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
	f.take(0)
}

func TestACommittedJobIsDoneEvenIfItsQueueIsDown(t *testing.T) {
	f := newFixture(t)
	f.sendErr = errors.New("down")
	f.must(f.Commit(t.Context(), []domain.Job{refit("ada")}, func(filed []domain.Job) error {
		return f.Store.FileJobs(t.Context(), filed...)
	}))
	f.sendErr = nil
	f.sendDueAfter(firstTimeout)
	f.must(f.Finish(t.Context(), f.take(1)[0]))
	f.expectFiled(0)
}

func TestAJobForLaterWaitsForItsTimeEvenAcrossARestart(t *testing.T) {
	f := newFixture(t)
	both := []domain.Job{refit("now"), At(f.now.Add(time.Minute), refit("later"))}
	f.must(f.Commit(t.Context(), both, func(filed []domain.Job) error { return f.Store.FileJobs(t.Context(), filed...) }))
	f.take(1)
	f.must(f.Resume(t.Context()))
	if resumed := f.take(1)[0]; resumed.Refit.User != "now" {
		t.Errorf("a restart sent the job for %s", resumed.Refit.User)
	}
	f.sendDueAfter(time.Minute - time.Second)
	f.take(0)
	f.sendDueAfter(time.Second)
	if due := f.take(1)[0]; due.Refit.User != "later" {
		t.Errorf("the job for %s was sent", due.Refit.User)
	}
}

func TestAnUnfinishedJobIsSentEverMoreSeldomAndRaisesTheAlarm(t *testing.T) {
	f := newFixture(t)
	f.must(f.Submit(t.Context(), refit("ada")))
	f.take(1)
	var waited time.Duration
	for _, minutes := range []time.Duration{5, 10, 20, 40, 80, 160, 320, 640, 1280, 1440, 1440} {
		f.sendDueAfter(minutes*time.Minute - time.Second)
		f.take(0)
		f.sendDueAfter(time.Second)
		f.take(1)
		f.expectFiled(1)
		waited += minutes * time.Minute
		if raised := strings.Contains(f.log.String(), LogStalled); raised != (waited > 30*time.Minute) {
			t.Fatalf("after %v the log is %q", waited, &f.log)
		}
	}
}

func TestEveryPageOfOverdueJobsIsSentOnce(t *testing.T) {
	f := newFixture(t)
	many := make([]domain.Job, 2*jobsPerPage+1)
	for i := range many {
		many[i] = refit("ada")
	}
	f.must(f.Submit(t.Context(), many...))
	f.take(len(many))
	f.sendDueAfter(firstTimeout)
	f.take(len(many))
	f.expectFiled(len(many))
}

func TestALoneSuccessorTakesOverItsJobsFiling(t *testing.T) {
	f := newFixture(t)
	f.must(f.Submit(t.Context(), refit("first")))
	f.must(f.Finish(t.Context(), f.take(1)[0], refit("lost")))
	f.take(1)

	f.sendDueAfter(firstTimeout)
	again := f.take(1)[0]
	if again.Refit.User != "first" {
		t.Fatalf("once its successor was lost, the job for %s was sent", again.Refit.User)
	}
	f.must(f.Finish(t.Context(), again, refit("second")))
	f.must(f.Finish(t.Context(), f.take(1)[0]))
	f.expectFiled(0)
}

func TestSeveralSuccessorsAreFiledInPlaceOfTheirJob(t *testing.T) {
	f := newFixture(t)
	f.must(f.Submit(t.Context(), refit("first")))
	f.must(f.Finish(t.Context(), f.take(1)[0], refit("a"), refit("b")))
	f.take(2)
	f.expectFiled(2)
}

func TestPostponedJobsWaitWhileOnlyAMigrationIsSent(t *testing.T) {
	f := newFixture(t)
	f.must(f.Submit(t.Context(), refit("filed")))
	f.must(f.Postpone(t.Context(), f.take(1)[0]))
	f.must(f.Postpone(t.Context(), refit("only in its queue")))
	f.must(f.Store.FileJobs(t.Context(), At(f.now, domain.Job{Migration: &domain.Migration{From: 2}})))

	f.must(f.SendDueMigration(t.Context()))
	if sent := f.take(1)[0]; sent.Migration == nil {
		t.Errorf("%+v was sent", sent)
	}
	f.sendDueAfter(0)
	f.take(2)
	f.expectFiled(3)
}

func TestALongJobGoesOnInTheNextRun(t *testing.T) {
	f := newFixture(t)
	pagesLeft := 5
	page := func() (bool, error) {
		f.now = f.now.Add(runTime / 2)
		pagesLeft--
		return pagesLeft == 0, nil
	}
	job := refit("ada")
	for range 2 {
		f.must(f.InPages(t.Context(), job, page))
		f.must(f.Finish(t.Context(), job))
		f.expectFiled(1)
		job = f.take(1)[0]
	}
	f.must(f.InPages(t.Context(), job, page))
	f.take(0)
	if pagesLeft != 0 {
		t.Errorf("%d pages are left", pagesLeft)
	}
}

// A kind of job that route does not know would go to the poll step, which would refuse it for ever.
func TestEveryKindOfJobHasAQueue(t *testing.T) {
	for field := range reflect.TypeFor[domain.Job]().Fields() {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		var job domain.Job
		reflect.ValueOf(&job).Elem().FieldByIndex(field.Index).Set(reflect.New(field.Type.Elem()))
		if QueueOf(job) == queue.Poll && job.Feeds == nil {
			t.Errorf("route has no case for %s", field.Name)
		}
	}
}

func TestAPanicFailsOnlyItsStep(t *testing.T) {
	if err := Recovering(func() error { panic("broken") }); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}
