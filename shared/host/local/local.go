// Package local runs FeedMe as one process, over a table in a data folder and queues in memory.
//
// Open prepares the folder and sends again the work that the last run left unfinished. Serve then answers
// requests, and workers.go runs the steps.
package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/notify"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/sso"
	"feedme/shared/store/queue/memory"
	"feedme/shared/store/table/bolt"
)

// Config describes a server.
type Config struct {
	// Data is the folder, which is made if need be.
	Data         string
	BaseURL      string
	AllowPrivate bool
	Mail         notify.Relay
	SSO          sso.Settings
	// OperatorToken, if empty, is the one in the data folder, which is made at the first start.
	OperatorToken string
	// Meaning makes sentence vectors. Without it, alerts are judged by their words.
	Meaning meaning.Encoder
	Log     *slog.Logger
}

// Server is an open data folder with the steps over it.
type Server struct {
	*host.App
	table   *bolt.Table
	queues  *memory.Queues
	log     *slog.Logger
	metrics *metrics
}

// Open prepares a server. One process may have a data folder open at a time.
func Open(ctx context.Context, c Config) (*Server, error) {
	if err := os.MkdirAll(c.Data, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	table, err := bolt.Open(filepath.Join(c.Data, "table.db"), time.Now, bolt.Options{})
	if err != nil {
		return nil, err
	}
	s := &Server{table: table, queues: memory.New(time.Now), log: c.Log}
	if err := s.prepare(ctx, c); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) prepare(ctx context.Context, c Config) (err error) {
	if c.OperatorToken == "" {
		c.OperatorToken, err = ensureOperatorToken(c.Data)
		if err != nil {
			return fmt.Errorf("preparing the operator's token: %w", err)
		}
	}
	s.metrics = newMetrics(s.table, s.queues)
	s.App = host.New(host.Config{
		Table:         s.table,
		Queues:        s.queues,
		Now:           time.Now,
		Log:           c.Log,
		Count:         s.metrics.count,
		Meaning:       c.Meaning,
		BaseURL:       c.BaseURL,
		AllowPrivate:  c.AllowPrivate,
		Mail:          c.Mail,
		OperatorToken: c.OperatorToken,
		SSO:           c.SSO,
		Epoch:         domain.RandomID(12),
	})
	if err := s.Store.CheckFormat(ctx); err != nil {
		return err
	}
	// This comes before any request, so that the queues never look empty while work is left.
	if err := s.Pipeline.Jobs.Resume(ctx); err != nil {
		return fmt.Errorf("resuming unfinished work: %w", err)
	}
	return AdoptQueueFile(ctx, c.Data, s.Pipeline.Jobs)
}

// Close releases the data folder. Call it once Serve has returned.
func (s *Server) Close() error { return s.table.Close() }

// Once the server is told to stop, work under way has the grace period to end. It is then cancelled, and
// abandoned if it still has not ended. Whatever is cut off is done again at the next start.
const (
	gracePeriod  = 4 * time.Second
	cancelPeriod = outbox.Grace
)

// Serve answers requests and works the queues until ctx ends. It then returns within a few seconds.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	work, cancelWork := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelWork()

	var running sync.WaitGroup
	s.startWorkers(ctx, work, &running)
	server := s.httpServer(work)
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	var err error
	select {
	case <-ctx.Done():
	case err = <-failed:
		stop()
	}
	running.Go(func() {
		_ = server.Shutdown(work) // it fails only when the grace period is over
	})
	if !windDown(&running, cancelWork) {
		s.log.Warn("some work did not stop in time, and will be done again at the next start")
	}
	return err
}

// windDown waits for running work, and reports whether all of it ended.
func windDown(running *sync.WaitGroup, cancel func()) bool {
	ended := make(chan struct{})
	go func() {
		running.Wait()
		close(ended)
	}()
	defer time.AfterFunc(gracePeriod, cancel).Stop()
	select {
	case <-ended:
		return true
	case <-time.After(gracePeriod + cancelPeriod):
		return false
	}
}

// httpServer bounds how long a client can hold a connection, and how much it can make one hold.
func (s *Server) httpServer(work context.Context) *http.Server {
	return &http.Server{
		Handler:           s.withMetrics(s.Handler),
		BaseContext:       func(net.Listener) context.Context { return work },
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute, // it counts from the header, so it includes the reading
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
}
