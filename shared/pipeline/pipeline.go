// Package pipeline takes an alert from its source to a destination, and learns from its rating.
//
// Each step has a package of its own, and a queue that feeds it:
//
//	ingest    polls feeds and accepts pushes; stores new alerts
//	classify  decides each alert for each subscriber
//	outbox    sends what was kept
//	train     records ratings and fits the models
//	presses   counts the presses of Slack's buttons, and shows the votes there
//
// Two more kinds of work share the train step's queue:
//
//	erase     erases a deleted user's or team's data
//	upgrade   migrates the data of an older release
//
// Package jobs carries work between the steps. A step handles one job at a time, is safe to repeat, and knows
// nothing of where it runs. This package wires the steps together, and gives each message to its step.
package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/pipeline/classify"
	"feedme/shared/pipeline/erase"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/pipeline/presses"
	"feedme/shared/pipeline/reader"
	"feedme/shared/pipeline/train"
	"feedme/shared/pipeline/upgrade"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/source/feed"
	"feedme/shared/store"
	"feedme/shared/store/queue"
)

// Config is what a deployment gives the steps.
type Config struct {
	Store  *store.Store
	Queues queue.Sender
	// Now is the clock, in UTC.
	Now func() time.Time
	Log *slog.Logger
	// BaseURL starts every link that goes out.
	BaseURL string
	// AllowPrivate lets feeds and destinations be on private or loopback addresses.
	AllowPrivate bool
	// Epoch, if set, names this run of the only process. Leases of other runs are void.
	Epoch string
	// Mail is the relay for e-mail destinations. Without one, none can be added.
	Mail notify.Relay
	// Client, if set, replaces the guarded client for feeds and destinations. Simulations set it.
	Client *http.Client
	// Meaning, if set, makes sentence vectors. Without it, alerts are judged by their words.
	Meaning meaning.Encoder
	// FirstPassLimit, if set, replaces the second that classify.Step.FirstPassLimit is by default.
	FirstPassLimit time.Duration
	// Count, if set, is told of polls, decisions and deliveries, with the outcome of each.
	Count func(what, outcome string, n int)
}

// Pipeline is the steps. It is safe for concurrent use.
type Pipeline struct {
	Jobs     *jobs.Dispatcher
	Ingest   *ingest.Step
	Classify *classify.Step
	Outbox   *outbox.Step
	Train    *train.Step
	Presses  *presses.Step
	Erase    *erase.Step
	Upgrade  *upgrade.Step
}

// New wires the steps. It reads and writes nothing.
func New(c Config) *Pipeline {
	c.BaseURL = strings.TrimRight(c.BaseURL, "/")
	if c.Client == nil {
		c.Client = outbound.NewClient(c.AllowPrivate)
	}
	if c.Count == nil {
		c.Count = func(string, string, int) {}
	}
	if c.Meaning == nil {
		c.Meaning = meaning.None{}
	}
	sentenceVectors := &vectors.Source{Store: c.Store, Encoder: c.Meaning, Log: c.Log}
	p := &Pipeline{}
	p.Jobs = &jobs.Dispatcher{
		Store:  c.Store,
		Queues: c.Queues,
		Now:    c.Now,
		Log:    c.Log,
	}
	readers := &reader.Step{Store: c.Store, Jobs: p.Jobs, Client: c.Client, Now: c.Now}
	p.Ingest = &ingest.Step{
		Reader:  readers,
		Store:   c.Store,
		Jobs:    p.Jobs,
		Fetcher: feed.NewFetcher(c.Client, c.Now),
		Client:  c.Client,
		Now:     c.Now,
		Log:     c.Log,
		Count:   c.Count,
		BaseURL: c.BaseURL,
	}
	p.Outbox = &outbox.Step{
		Store:   c.Store,
		Jobs:    p.Jobs,
		Sender:  notify.NewSender(c.Client, c.Mail, c.Now),
		Alerts:  outbox.NewAlertCache(),
		Now:     c.Now,
		Log:     c.Log,
		Count:   c.Count,
		BaseURL: c.BaseURL,
		Epoch:   c.Epoch,
	}
	p.Classify = &classify.Step{
		FirstPassLimit: cmp.Or(c.FirstPassLimit, time.Second),

		Reader:   readers,
		Vectors:  sentenceVectors,
		Models:   classify.NewModelCache(),
		Tallies:  classify.NewTallyCache(),
		Sketches: classify.NewSketchCache(),
		Store:    c.Store,
		Jobs:     p.Jobs,
		Outbox:   p.Outbox,
		BaseURL:  c.BaseURL,
		Now:      c.Now,
		Log:      c.Log,
		Count:    c.Count,
	}
	p.Outbox.Rescore = p.Classify.Rescore
	p.Train = &train.Step{
		Reader:  readers,
		Vectors: sentenceVectors,
		Store:   c.Store,
		Jobs:    p.Jobs,
		Now:     c.Now,
	}
	p.Erase = &erase.Step{Store: c.Store, Jobs: p.Jobs, Train: p.Train}
	p.Upgrade = &upgrade.Step{Store: c.Store, Jobs: p.Jobs, Log: c.Log}
	p.Presses = &presses.Step{Store: c.Store, Jobs: p.Jobs, Train: p.Train, Sender: p.Outbox.Sender, Log: c.Log}
	return p
}

// Schedule is the schedule step: it sends the work that has fallen due. Call it at least once a minute;
// more often is harmless.
func (p *Pipeline) Schedule(ctx context.Context) error {
	migrated, err := p.Jobs.Store.Migrated(ctx)
	if err != nil {
		return err
	}
	if !migrated {
		return p.Jobs.SendDueMigration(ctx)
	}
	return errors.Join(p.Jobs.SendDue(ctx), p.Ingest.Schedule(ctx))
}

// Handle runs the step of a queue on one of its messages. After an error the message must come again.
func (p *Pipeline) Handle(ctx context.Context, from queue.Name, body []byte) error {
	var job domain.Job
	if err := json.Unmarshal(body, &job); err != nil {
		return fmt.Errorf("the message is not a job: %w", err)
	}
	if jobs.QueueOf(job) != from {
		return fmt.Errorf("the message has no work for the %s step", from)
	}
	migrated, err := p.Jobs.Store.Migrated(ctx)
	if err != nil {
		return err
	}
	if !migrated && job.Migration == nil {
		// The job keeps the format that it came in, since a rollback may yet leave it to the older release.
		return p.Jobs.Postpone(ctx, job)
	}
	successors, err := p.dispatch(ctx, job.Current())
	if err != nil {
		return err
	}
	return p.Jobs.Finish(ctx, job, successors...)
}

// dispatch gives a job to the code that does its kind of work, and returns the jobs that follow from it.
func (p *Pipeline) dispatch(ctx context.Context, job domain.Job) (successors []domain.Job, err error) {
	switch {
	case job.Feeds != nil:
		return nil, p.Ingest.Poll(ctx, job)
	case job.Batch != nil:
		return p.Classify.Classify(ctx, *job.Batch)
	case job.Wake != nil:
		return nil, p.Outbox.Deliver(ctx, *job.Wake)
	case len(job.Wakes) > 0:
		return nil, p.Outbox.Deliver(ctx, job.Wakes...)
	case job.Recount != nil:
		return nil, p.Presses.Recount(ctx, *job.Recount)
	case job.Press != nil:
		return p.Presses.Record(ctx, *job.Press)
	case job.Rating != nil:
		return nil, p.Train.RecordQueued(ctx, *job.Rating)
	case job.FollowUp != nil:
		return nil, p.Train.FollowUp(ctx, *job.FollowUp)
	case job.Refit != nil:
		return nil, p.Train.UpdateModels(ctx, *job.Refit)
	case job.UserErasure != nil:
		return nil, p.Erase.User(ctx, *job.UserErasure)
	case job.TeamErasure != nil:
		return nil, p.Erase.Team(ctx, *job.TeamErasure)
	case job.Migration != nil:
		return nil, p.Upgrade.Migrate(ctx, *job.Migration)
	case job.Indexing != nil:
		return nil, p.Upgrade.Index(ctx, *job.Indexing)
	default:
		return nil, errors.New("the message has no work")
	}
}
