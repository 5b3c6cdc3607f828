// Package hosttest runs the whole product inside a test: the real steps on the embedded adapters, with a
// clock that moves, and queues that are worked, only when the test says so.
package hosttest

import (
	"log/slog"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"feedme/shared/client"
	"feedme/shared/host"
	"feedme/shared/store/queue"
	"feedme/shared/store/queue/memory"
	tablebolt "feedme/shared/store/table/bolt"
)

// Start is when every test begins: a Monday, at noon.
var Start = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

// App is a deployment on loopback.
type App struct {
	*host.App
	T        testing.TB
	URL      string
	Operator Caller
	Table    *tablebolt.Table
	Queues   *memory.Queues
	// StepFailed is told of each step that returns an error. By default it fails the test.
	StepFailed func(step string, err error)

	now atomic.Int64
}

// New starts a deployment that ends with the test. Options may change its configuration or wrap its adapters.
func New(t testing.TB, options ...func(*host.Config)) *App {
	t.Helper()
	a := &App{T: t, StepFailed: func(step string, err error) { t.Errorf("%s: %v", step, err) }}
	a.SetClock(Start)
	var err error
	folder := t.TempDir()
	a.Table, err = tablebolt.Open(filepath.Join(folder, "table.db"), a.Now, tablebolt.Options{NoSync: true})
	a.Must(err)
	t.Cleanup(func() { a.Must(a.Table.Close()) })
	a.Queues = memory.New(a.Now)

	server := httptest.NewUnstartedServer(nil)
	a.URL = "http://" + server.Listener.Addr().String()
	config := host.Config{
		Table: a.Table, Queues: a.Queues, Now: a.Now, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		BaseURL: a.URL, AllowPrivate: true, OperatorToken: "operator-token",
	}
	for _, option := range options {
		option(&config)
	}
	a.App = host.New(config)
	a.Must(a.Store.CheckFormat(t.Context()))
	a.Operator = Caller{a, client.Client{BaseURL: a.URL, Token: config.OperatorToken}}
	server.Config.Handler = a.Handler
	server.Start()
	t.Cleanup(server.Close)
	return a
}

// Must ends the test on an error.
func (a *App) Must(err error) {
	a.T.Helper()
	if err != nil {
		a.T.Fatal(err)
	}
}

// Now is the deployment's time.
func (a *App) Now() time.Time { return time.Unix(0, a.now.Load()).UTC() }

// SetClock jumps to a time and runs nothing, as when a machine sleeps.
func (a *App) SetClock(t time.Time) { a.now.Store(t.UnixNano()) }

// Drain works the queues until nothing is due.
func (a *App) Drain() {
	for busy := true; busy; {
		busy = false
		for _, name := range queue.Names {
			for message, ok := a.Queues.Take(name); ok; message, ok = a.Queues.Take(name) {
				busy = true
				if err := a.Pipeline.Handle(a.T.Context(), name, message.Body); err != nil {
					a.StepFailed(string(name), err)
					a.Queues.Fail(message)
				} else {
					a.Queues.Done(message)
				}
			}
		}
	}
}

// Advance lets time pass: the schedule step runs each minute, and each message is handled when it is due.
func (a *App) Advance(d time.Duration) {
	a.Drain()
	for end := a.Now().Add(d); a.Now().Before(end); a.Drain() {
		minute := a.Now().Truncate(time.Minute).Add(time.Minute)
		next := minute
		if due, ok := a.Queues.NextDue(); ok && due.Before(next) {
			next = due
		}
		if end.Before(next) {
			next = end
		}
		if a.SetClock(next); next.Equal(minute) {
			if err := a.Pipeline.Schedule(a.T.Context()); err != nil {
				a.StepFailed("schedule", err)
			}
		}
	}
}
