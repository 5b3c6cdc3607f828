// Package host puts FeedMe together over a table and queues. Both deployments start here.
package host

import (
	"log/slog"
	"net/http"
	"time"

	"feedme/shared/pipeline"
	"feedme/shared/server/api"
	"feedme/shared/server/web"
	"feedme/shared/service"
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
	OperatorToken string
	Epoch         string
	Client        *http.Client
	Count         func(what, outcome string, n int)
}

// App is the six steps: Handler is the api step, and Pipeline has the other five.
type App struct {
	Handler  http.Handler
	Pipeline *pipeline.Pipeline
	Service  *service.Service
}

// New wires the steps. It reads and writes nothing.
func New(c Config) *App {
	p := pipeline.New(pipeline.Config{
		Table: c.Table, Queues: c.Queues, Now: c.Now, Log: c.Log,
		BaseURL: c.BaseURL, AllowPrivate: c.AllowPrivate, Epoch: c.Epoch, Client: c.Client, Count: c.Count,
	})
	s := service.New(p, c.Queues, c.OperatorToken)
	pages := web.New(s, web.Config{BaseURL: p.BaseURL, Now: p.Now, Log: c.Log})
	return &App{api.New(s, c.Log, pages), p, s}
}
