// Package local runs FeedMe as one process, over a table and queues in a data folder.
package local

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"feedme/shared/domain"
	"feedme/shared/host"
	queuebolt "feedme/shared/store/queue/bolt"
	tablebolt "feedme/shared/store/table/bolt"
)

// Config describes a server.
type Config struct {
	// Data is the folder, which is made if need be.
	Data         string
	BaseURL      string
	AllowPrivate bool
	// OperatorToken, if empty, is the one in the data folder, which is made at the first start.
	OperatorToken string
	Log           *slog.Logger
}

// Server is an open data folder with the steps over it.
type Server struct {
	*host.App
	table   *tablebolt.Table
	queues  *queuebolt.Queues
	log     *slog.Logger
	metrics *metrics
}

// Open prepares a server. One process may have a data folder open at a time.
func Open(ctx context.Context, c Config) (_ *Server, err error) {
	if err := os.MkdirAll(c.Data, 0o700); err != nil {
		return nil, err
	}
	s := &Server{log: c.Log}
	if s.table, err = tablebolt.Open(filepath.Join(c.Data, "table.db"), time.Now, tablebolt.Options{}); err != nil {
		return nil, err
	}
	if s.queues, err = queuebolt.Open(filepath.Join(c.Data, "queues.db"), time.Now, queuebolt.Options{}); err != nil {
		return nil, errors.Join(err, s.table.Close())
	}
	if c.OperatorToken == "" {
		c.OperatorToken, err = ensureOperatorToken(c.Data)
	}
	s.metrics = newMetrics(s.table, s.queues)
	s.App = host.New(host.Config{
		Table: s.table, Queues: s.queues, Now: time.Now, Log: c.Log, Count: s.metrics.count,
		BaseURL: c.BaseURL, AllowPrivate: c.AllowPrivate, OperatorToken: c.OperatorToken, Epoch: domain.RandomID(12),
	})
	if err == nil {
		err = s.Store.CheckFormat(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close releases the data folder. Call it once Serve has returned.
func (s *Server) Close() error { return errors.Join(s.queues.Close(), s.table.Close()) }

// grace is how long work under way may take once the server is told to stop. What is cut off then is
// done again at the next start.
const grace = 5 * time.Second

// Serve answers requests and works the queues until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	work, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	server := &http.Server{
		Handler:           s.withMetrics(s.Handler),
		BaseContext:       func(net.Listener) context.Context { return work },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		time.AfterFunc(grace, cutOff)
		if server.Shutdown(work) != nil {
			return server.Close()
		}
		return nil
	})
	s.startWorkers(ctx, work, group)
	return group.Wait()
}
