package main

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/service/auth"
	"feedme/shared/store/queue"
	"feedme/shared/store/queue/memory"
	"feedme/shared/store/table/bolt"
	"feedme/shared/wire"
)

const (
	day     = 24 * time.Hour
	baseURL = "https://feedme.example"
	// Each user likes three topics, and gives the opposite thumb one time in ten.
	likedTopics = 3
	contrary    = 0.1
)

// team is a workload. Rates are per day, and those of ratings and visits per user.
type team struct {
	users, feeds, alerts, ratings, visits, dailyCap int
	// monitors is how many more users have nothing but a desktop monitor, which is always running.
	monitors int
}

// monitorPolls is how often in a minute a desktop monitor asks for messages, by default.
const monitorPolls = 12

// simulation is the whole product on the embedded adapters, under a clock of its own.
type simulation struct {
	table    *bolt.Table
	queues   *memory.Queues
	meter    *meter
	internet *internet
	random   *rand.Rand
	now      time.Time

	processes map[string]*process
	users     []wire.User
	monitors  []monitor
}

// process is a running function. As on Lambda, it shares no cache with another, and does not last.
type process struct {
	app         *host.App
	invocations int
}

// monitor is where a desktop monitor asks for messages.
type monitor struct{ path, token string }

// seeded is a source of random bytes that is the same in each run.
type seeded struct {
	mu     sync.Mutex
	stream *rand.ChaCha8
}

func (s *seeded) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stream.Read(p)
}

func newSimulation(folder string) (*simulation, error) {
	cryptorand.Reader = &seeded{stream: rand.NewChaCha8([32]byte{})} // ids come from it, and spot checks from ids
	s := &simulation{
		meter:     &meter{},
		random:    rand.New(rand.NewPCG(1, 2)),
		now:       time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC),
		processes: map[string]*process{},
	}
	s.meter.reset()
	s.internet = newInternet(s.meter, s.random)
	s.queues = memory.New(s.clock)
	var err error
	s.table, err = bolt.Open(filepath.Join(folder, "table.db"), s.clock, bolt.Options{NoSync: true})
	return s, err
}

func (s *simulation) clock() time.Time { return s.now }

func (s *simulation) newApp() *host.App {
	return host.New(host.Config{
		Table:   meteredTable{Table: s.table, meter: s.meter},
		Queues:  meteredQueues{Queues: s.queues, meter: s.meter},
		Meaning: meteredEncoder{meter: s.meter},
		Now:     s.clock,
		Log:     slog.New(slog.NewJSONHandler(io.MultiWriter(s.meter, os.Stderr), nil)),
		BaseURL: baseURL,
		Client:  &http.Client{Transport: s.internet},
		Count:   s.meter.count,
	})
}

// invoke runs one invocation of a function.
func (s *simulation) invoke(step string, run func(*host.App) error) error {
	p := s.processes[step]
	if p == nil || p.invocations == processLife {
		p = &process{app: s.newApp()}
		s.processes[step] = p
	}
	p.invocations++
	return s.meter.invoke(step, func() error { return run(p.app) })
}

func chatPath(user int) string { return fmt.Sprint("/services/", user) }

// enrol gives each user a Slack destination and every feed. Each feed is already full.
func (s *simulation) enrol(ctx context.Context, t team) error {
	for i := range t.feeds * feedLength {
		s.internet.publish(i%t.feeds, s.now)
	}
	app := s.newApp()
	for i := range t.users {
		chat := wire.NewDestination{Kind: domain.Slack}
		chat.URL = new("https://chat.example" + chatPath(i))
		chat.DailyCap = &t.dailyCap
		user, _, err := join(ctx, app, fmt.Sprint("user", i), chat, t.feeds)
		if err != nil {
			return err
		}
		s.users = append(s.users, user)
	}
	for i := range t.monitors {
		user, desktop, err := join(ctx, app, fmt.Sprint("desk", i), wire.NewDestination{Kind: domain.Desktop}, 0)
		if err != nil {
			return err
		}
		s.monitors = append(s.monitors, monitor{path: "/v1/destinations/" + desktop + "/messages", token: user.Token})
	}
	return s.workUntil(ctx, s.now)
}

// join adds a user with one destination and some feeds. It returns the user, and the destination's id.
func join(
	ctx context.Context, app *host.App, name string, to wire.NewDestination, feeds int,
) (wire.User, string, error) {
	created, err := app.Service.Accounts.CreateUser(ctx, auth.Caller{Operator: true}, wire.NewUser{Name: name})
	if err != nil {
		return created, "", err
	}
	user, err := app.Store.User(ctx, domain.DefaultTeam, created.ID)
	if err != nil {
		return created, "", err
	}
	destination, err := app.Service.Destinations.Create(ctx, user, to)
	if err != nil {
		return created, "", err
	}
	for feed := range feeds {
		subscription := wire.NewSubscription{URL: "https://" + feedHost(feed) + "/rss", Backlog: new(0)}
		if _, err := app.Service.Feeds.Subscribe(ctx, user, subscription); err != nil {
			return created, "", err
		}
	}
	return created, destination.ID, nil
}

// run lets the team live for some minutes. Its day's events are spread evenly, so nearly every alert
// is polled, decided and sent alone, which costs the most.
func (s *simulation) run(ctx context.Context, t team, length time.Duration) error {
	for minute := range int(length / time.Minute) {
		for range due(t.alerts, minute) {
			s.internet.publish(s.random.IntN(t.feeds), s.now)
		}
		err := s.invoke("schedule", func(app *host.App) error { return app.Pipeline.Schedule(ctx) })
		for _, n := range due(t.users*t.ratings, minute) {
			err = errors.Join(err, s.rate(ctx, n%t.users))
		}
		for _, n := range due(t.users*t.visits, minute) {
			err = errors.Join(err, s.request(ctx, http.MethodGet, "/v1/alerts", s.users[n%t.users].Token))
		}
		for _, m := range slices.Repeat(s.monitors, monitorPolls) {
			err = errors.Join(err, s.request(ctx, http.MethodGet, m.path, m.token))
		}
		if err := errors.Join(err, s.workUntil(ctx, s.now.Add(time.Minute))); err != nil {
			return err
		}
	}
	return nil
}

// due numbers the events that fall in a minute, when so many a day are spread evenly.
func due(perDay, minute int) (numbers []int) {
	const minutesPerDay = 1440
	for n := minute * perDay / minutesPerDay; n < (minute+1)*perDay/minutesPerDay; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// rate opens a thumb's link in the user's latest unrated message, and confirms it.
func (s *simulation) rate(ctx context.Context, user int) error {
	chat := s.internet.chats[chatPath(user)]
	if len(chat) == 0 {
		return nil
	}
	latest := chat[len(chat)-1]
	s.internet.chats[chatPath(user)] = chat[:len(chat)-1]
	liked := (latest.topic+user)%topics < likedTopics
	if s.random.Float64() < contrary {
		liked = !liked
	}
	link := latest.link + "down"
	if liked {
		link = latest.link + "up"
	}
	s.meter.counts["ratings"]++
	return errors.Join(s.request(ctx, http.MethodGet, link, ""), s.request(ctx, http.MethodPost, link, ""))
}

// request is a browser's, which follows a redirect.
func (s *simulation) request(ctx context.Context, method, path, token string) error {
	r := httptest.NewRequestWithContext(ctx, method, baseURL+path, nil)
	r.Header.Set("Accept", "text/html, */*")
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	w := httptest.NewRecorder()
	err := s.invoke("api", func(app *host.App) error {
		app.Handler.ServeHTTP(w, r)
		if w.Code >= http.StatusBadRequest {
			return fmt.Errorf("%s %s: status %d", method, path, w.Code)
		}
		return nil
	})
	s.meter.sentBytes += float64(requestBytes + w.Body.Len())
	if err != nil || w.Code != http.StatusSeeOther {
		return err
	}
	next, err := r.URL.Parse(w.Header().Get("Location"))
	if err != nil {
		return err
	}
	return s.request(ctx, http.MethodGet, next.RequestURI(), token)
}

// workUntil handles each message when it is due, in an invocation of its own.
func (s *simulation) workUntil(ctx context.Context, end time.Time) error {
	for {
		next, ok := s.queues.NextDue()
		if !ok || next.After(end) {
			s.now = end
			return nil
		}
		s.now = next
		for _, name := range queue.Names {
			message, ok := s.queues.Take(name)
			if !ok {
				continue
			}
			handle := func(app *host.App) error { return app.Pipeline.Handle(ctx, name, message.Body) }
			if err := s.invoke(string(name), handle); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			s.queues.Done(message)
		}
	}
}
