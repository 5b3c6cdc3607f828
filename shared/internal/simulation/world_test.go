package simulation

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline"
	"feedme/shared/service"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

// A trial is one run of a scenario. The same trial makes the same moves.
type trial struct {
	scenario func(*world)
	seed     uint64
	plan     plan
	// bug, if set, stands between the steps and the table.
	bug func(table.Table) table.Table
	// trace, if set, gets a line for each move.
	trace *strings.Builder
}

// A world is a deployment with its surroundings. Only one of the scheduler and the actors runs at a time.
type world struct {
	trial
	t      *testing.T
	random *rand.Rand
	clock  atomic.Int64
	log    strings.Builder

	table    *bolt.Table
	pipeline *pipeline.Pipeline
	service  *service.Service
	// store reads past the scheduler and any bug.
	store *store.Store

	mu             sync.Mutex // for actors that call or end at once, or wake from a pause
	calls          []*call
	actors         []*actor
	last           *actor
	tasks          []*task
	spawned, moves int
	// armed is set once the scenario has its users and sources. Faults begin then, and writes counts from then.
	armed  bool
	writes int

	fifo, deadLetters []*message
	sites             map[string]*site
	ranks             map[string]string
	promises
}

// simulate runs a trial to its end, and checks the invariants.
func simulate(t *testing.T, trial trial) (w *world) {
	synctest.Test(t, func(t *testing.T) {
		cryptotest.SetGlobalRandom(t, trial.seed)
		w = &world{trial: trial, t: t, random: rand.New(rand.NewPCG(trial.seed, 0)), sites: map[string]*site{}, ranks: map[string]string{}, promises: newPromises()}
		w.clock.Store(time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC).UnixNano())
		w.newTable()
		w.start()
		trial.scenario(w)
		w.rest()
		w.armed = false
		for _, m := range w.deadLetters { // as the operator would
			w.enqueue(&message{Message: m.Message, to: m.to}, 0)
		}
		w.deadLetters = nil
		w.pollAll(7 * time.Hour) // longer than any backoff
		w.rest()
		w.checkInvariants()
	})
	return w
}

// must is for the test's own calls, which meet no faults.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) now() time.Time { return time.Unix(0, w.clock.Load()).UTC() }

func (w *world) newTable() {
	folder := must(os.MkdirTemp("", "simulation"))
	opened := must(bolt.Open(filepath.Join(folder, "table.db"), w.now, bolt.Options{NoSync: true}))
	w.t.Cleanup(func() { _, _ = opened.Close(), os.RemoveAll(folder) })
	w.table, w.store = opened, store.New(opened, w.now)
}

// start begins a process, as feedme serve does.
func (w *world) start() {
	var under table.Table = w.table
	if w.bug != nil {
		under = w.bug(under)
	}
	records := store.New(gatedTable{under, w}, w.now)
	w.pipeline = pipeline.New(pipeline.Config{
		Store: records, Queues: w, Now: w.now, Log: slog.New(slog.NewTextHandler(&w.log, nil)),
		BaseURL: "https://feedme.example", Epoch: fmt.Sprint("run-", w.moves), Client: &http.Client{Transport: w},
	})
	w.service = service.New(service.Config{
		Store: records, Now: w.now, BaseURL: "https://feedme.example",
		Jobs: w.pipeline.Jobs, Ingest: w.pipeline.Ingest, Outbox: w.pipeline.Outbox, Train: w.pipeline.Train,
	})
	w.spawn("resume", w.pipeline.Jobs.Resume, func(error) {})
	w.gather()
}

// pollAll runs the schedule step after a pause that makes every feed due.
func (w *world) pollAll(pause time.Duration) {
	w.clock.Add(int64(max(pause, domain.DefaultInterval*time.Minute)))
	w.schedule()
}

// request has a client make some calls in order. It repeats each until it is answered.
func (w *world) request(name string, calls ...func(context.Context) error) {
	w.requestAfter(0, name, calls)
}

func (w *world) requestAfter(delay time.Duration, name string, calls []func(context.Context) error) {
	if len(calls) == 0 {
		return
	}
	home := w.table
	w.tasks = append(w.tasks, &task{due: w.now().Add(delay), ready: func() bool { return true }, start: func() {
		w.spawn(name, calls[0], func(err error) {
			switch _, refused := domain.RefusalOf(err); {
			case w.table != home: // the deployment has moved
			case err == nil || refused:
				w.requestAfter(0, name, calls[1:])
			default:
				w.requestAfter(time.Second, name, calls)
			}
		})
	}})
}
