package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/service"
	"feedme/shared/store/queue"
	"feedme/shared/store/queue/memory"
	tablebolt "feedme/shared/store/table/bolt"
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
type team struct{ users, feeds, alerts, ratings, visits, dailyCap int }

// simulation is the whole product on the embedded adapters, under a clock of its own.
type simulation struct {
	app      *host.App
	table    *tablebolt.Table
	queues   *memory.Queues
	meter    *meter
	internet *internet
	random   *rand.Rand
	now      time.Time
	users    []wire.User
	// counts has the pipeline's own figures, such as "decisions hold".
	counts map[string]float64
}

func newSimulation(folder string) (s *simulation, err error) {
	s = &simulation{meter: &meter{}, random: rand.New(rand.NewPCG(1, 2)), now: time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC), counts: map[string]float64{}}
	s.meter.reset()
	s.internet = newInternet(s.meter, s.random)
	now := func() time.Time { return s.now }
	if s.table, err = tablebolt.Open(filepath.Join(folder, "table.db"), now, tablebolt.Options{NoSync: true}); err != nil {
		return nil, err
	}
	s.queues = memory.New(now)
	s.app = host.New(host.Config{
		Table: meteredTable{s.table, s.meter}, Queues: meteredQueues{s.queues, s.meter}, Now: now, Log: slog.New(slog.NewJSONHandler(io.MultiWriter(s.meter, os.Stderr), nil)),
		BaseURL: baseURL, OperatorToken: domain.RandomID(32), Client: &http.Client{Transport: s.internet},
		Count: func(what, outcome string, n int) {
			s.meter.mu.Lock()
			defer s.meter.mu.Unlock()
			s.counts[what] += float64(n)
			s.counts[what+" "+outcome] += float64(n)
		},
	})
	return s, nil
}

func (s *simulation) close() error { return s.table.Close() }

func chatPath(user int) string { return fmt.Sprint("/services/", user) }

// enrol gives each user a Slack destination and every feed. Each feed is already full.
func (s *simulation) enrol(ctx context.Context, t team) error {
	for i := range t.feeds * feedLength {
		s.internet.publish(i%t.feeds, s.now)
	}
	for i := range t.users {
		created, err := s.app.Service.CreateUser(ctx, service.Caller{Operator: true}, wire.NewUser{Name: fmt.Sprint("user", i)})
		if err != nil {
			return err
		}
		s.users = append(s.users, created)
		user, err := s.app.Store.User(ctx, domain.DefaultTeam, created.ID)
		if err != nil {
			return err
		}
		chat := wire.NewDestination{Kind: domain.Slack}
		chat.URL, chat.DailyCap = new("https://chat.example"+chatPath(i)), &t.dailyCap
		_, err = s.app.Service.CreateDestination(ctx, user, chat)
		for feed := 0; feed < t.feeds && err == nil; feed++ {
			_, err = s.app.Service.Subscribe(ctx, user, wire.NewSubscription{URL: "https://" + feedHost(feed) + "/rss", Backlog: new(0)})
		}
		if err != nil {
			return err
		}
	}
	return s.workUntil(ctx, s.now)
}

// run lets the team live for some minutes. Its day's events are spread evenly, so nearly every alert
// is polled, decided and sent alone, which costs the most.
func (s *simulation) run(ctx context.Context, t team, length time.Duration) error {
	for minute := range int(length / time.Minute) {
		due := func(perDay int) (from, to int) { return minute * perDay / 1440, (minute + 1) * perDay / 1440 }
		for i, to := due(t.alerts); i < to; i++ {
			s.internet.publish(s.random.IntN(t.feeds), s.now)
		}
		err := s.meter.invoke("schedule", func() error { return s.app.Pipeline.Schedule(ctx) })
		for i, to := due(t.users * t.ratings); i < to; i++ {
			err = errors.Join(err, s.rate(ctx, i%t.users))
		}
		for i, to := due(t.users * t.visits); i < to; i++ {
			err = errors.Join(err, s.request(ctx, http.MethodGet, "/v1/alerts", s.users[i%t.users].Token))
		}
		if err := errors.Join(err, s.workUntil(ctx, s.now.Add(time.Minute))); err != nil {
			return err
		}
	}
	return nil
}

// rate opens a thumb's link in the user's latest unrated message, and confirms it.
func (s *simulation) rate(ctx context.Context, user int) error {
	chat := s.internet.chats[chatPath(user)]
	if len(chat) == 0 {
		return nil
	}
	latest := chat[len(chat)-1]
	s.internet.chats[chatPath(user)] = chat[:len(chat)-1]
	thumb := "down"
	if liked := (latest.topic+user)%topics < likedTopics; liked != (s.random.Float64() < contrary) {
		thumb = "up"
	}
	s.counts["ratings"]++
	return errors.Join(s.request(ctx, http.MethodGet, latest.link+thumb, ""), s.request(ctx, http.MethodPost, latest.link+thumb, ""))
}

// request is a browser's, which follows a redirect.
func (s *simulation) request(ctx context.Context, method, path, token string) error {
	w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, method, baseURL+path, nil)
	r.Header.Set("Accept", "text/html, */*")
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	err := s.meter.invoke("api", func() error {
		if s.app.Handler.ServeHTTP(w, r); w.Code >= http.StatusBadRequest {
			return fmt.Errorf("%s %s: status %d", method, path, w.Code)
		}
		return nil
	})
	s.meter.sentBytes += float64(requestBytes + w.Body.Len())
	if next, redirected := r.URL.Parse(w.Header().Get("Location")); w.Code == http.StatusSeeOther && redirected == nil {
		return s.request(ctx, http.MethodGet, next.RequestURI(), token)
	}
	return err
}

// workUntil handles each message when it is due, in an invocation of its own.
func (s *simulation) workUntil(ctx context.Context, end time.Time) error {
	for due, ok := s.queues.NextDue(); ok && !due.After(end); due, ok = s.queues.NextDue() {
		s.now = due
		for _, name := range queue.Names {
			for message, ok := s.queues.Take(name); ok; message, ok = s.queues.Take(name) {
				if err := s.meter.invoke(string(name), func() error { return s.app.Pipeline.Handle(ctx, name, message.Body) }); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				s.queues.Done(message)
			}
		}
	}
	s.now = end
	return nil
}
