// Package pipeline is the steps that take an alert from its source to a destination and learn from its
// rating. Each handles one unit of work, is safe to repeat, and knows nothing of where it runs.
package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/source/feed"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
)

// Config is what a deployment gives the steps.
type Config struct {
	Table  table.Table
	Queues queue.Sender
	Now    func() time.Time
	Log    *slog.Logger
	// BaseURL starts every link that goes out.
	BaseURL string
	// AllowPrivate lets feeds and destinations be on private or loopback addresses.
	AllowPrivate bool
	// Epoch, if set, names this run of the only process. Leases of other runs are void.
	Epoch string
	// Client, if set, replaces the guarded client for feeds and destinations. Simulations set it.
	Client *http.Client
	// Count, if set, is told of polls, decisions and deliveries, with the outcome of each.
	Count func(what, outcome string, n int)
}

// Pipeline runs the steps. It is safe for concurrent use.
type Pipeline struct {
	Config
	Store   *store.Store
	Fetcher *feed.Fetcher
	sender  *notify.Sender
	// lastStamp orders ratings that this process accepts within one tick of its clock.
	lastStamp atomic.Int64
}

// New returns a pipeline.
func New(c Config) *Pipeline {
	clock := c.Now
	c.Now = func() time.Time { return clock().UTC() }
	c.BaseURL = strings.TrimRight(c.BaseURL, "/")
	if c.Client == nil {
		c.Client = outbound.NewClient(c.AllowPrivate)
	}
	if c.Count == nil {
		c.Count = func(string, string, int) {}
	}
	return &Pipeline{
		Config:  c,
		Store:   store.New(c.Table, c.Now),
		Fetcher: feed.NewFetcher(c.Client, c.Now),
		sender:  notify.NewSender(c.Client, c.Now),
	}
}

// Handle runs the step of a queue on one of its messages. After an error the message must come again.
func (p *Pipeline) Handle(ctx context.Context, from queue.Name, body []byte) error {
	var job domain.Job
	err := json.Unmarshal(body, &job)
	switch {
	case err != nil:
		return fmt.Errorf("the message is not a job: %w", err)
	case from == queue.Poll && job.Feeds != nil:
		err = p.poll(ctx, job.Feeds)
	case from == queue.Classify && job.Batch != nil:
		err = p.classify(ctx, *job.Batch)
	case from == queue.Deliver && job.Wake != nil:
		err = p.deliver(ctx, *job.Wake)
	case from == queue.Train && job.Chore != nil:
		err = p.train(ctx, *job.Chore)
	default:
		return fmt.Errorf("the message has no work for the %s step", from)
	}
	if err != nil || job.ID == "" {
		return err
	}
	return p.Store.FinishJobs(ctx, job)
}
