// Package host puts FeedMe together over a table and queues. Both deployments start at New.
//
// Package local gives it the embedded adapters and runs it as one process. Package onlambda gives it DynamoDB and
// SQS, and runs each step as a function. Package hosttest runs it inside a test.
package host

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"feedme/shared/filter/meaning"
	"feedme/shared/notify"
	"feedme/shared/pipeline"
	"feedme/shared/server/api"
	"feedme/shared/server/web"
	"feedme/shared/service"
	"feedme/shared/sso"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
)

// Config is what a deployment provides. pipeline.Config explains the fields that they share.
type Config struct {
	Table         table.Table
	Queues        queue.Queues
	Now           func() time.Time
	Log           *slog.Logger
	BaseURL       string
	AllowPrivate  bool
	Mail          notify.Relay
	OperatorToken string
	SSO           sso.Settings
	Epoch         string
	Client        *http.Client
	Count         func(what, outcome string, n int)
	// Meaning makes sentence vectors. Without it, alerts are judged by their words.
	Meaning meaning.Encoder
	// MaxAnswerBytes, unless zero, is the largest body that the deployment can send.
	MaxAnswerBytes int
}

// App is the six steps: Handler is the api step, and Pipeline has the other five.
type App struct {
	Handler  http.Handler
	Pipeline *pipeline.Pipeline
	Service  *service.Service
	Store    *store.Store
	// BaseURL is where users reach the deployment, without a final slash.
	BaseURL string
}

// New wires the steps. It reads and writes nothing.
func New(c Config) *App {
	now := func() time.Time { return c.Now().UTC() }
	baseURL := strings.TrimRight(c.BaseURL, "/")
	if c.Meaning == nil {
		c.Meaning = meaning.None{}
	}
	records := store.New(c.Table, now)
	steps := pipeline.New(pipeline.Config{
		Store:        records,
		Queues:       c.Queues,
		Now:          now,
		Log:          c.Log,
		BaseURL:      baseURL,
		AllowPrivate: c.AllowPrivate,
		Mail:         c.Mail,
		Meaning:      c.Meaning,
		Epoch:        c.Epoch,
		Client:       c.Client,
		Count:        c.Count,
	})
	useCases := service.New(service.Config{
		Store:         records,
		Queues:        c.Queues,
		Jobs:          steps.Jobs,
		Ingest:        steps.Ingest,
		Outbox:        steps.Outbox,
		Train:         steps.Train,
		Meaning:       c.Meaning,
		Now:           now,
		BaseURL:       baseURL,
		AllowPrivate:  c.AllowPrivate,
		OperatorToken: c.OperatorToken,
		SSO:           c.SSO,
	})
	pages := web.New(useCases, web.Config{
		BaseURL: baseURL, Now: now, Log: c.Log, Flashes: records, MaxAnswerBytes: c.MaxAnswerBytes,
	})
	handler := pauseWhileMigrating(api.New(useCases, c.Log, pages), records, c.Log)
	return &App{Handler: handler, Pipeline: steps, Service: useCases, Store: records, BaseURL: baseURL}
}
