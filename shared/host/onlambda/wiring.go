package onlambda

import (
	"time"

	"feedme/shared/host"
	"feedme/shared/pipeline"
	"feedme/shared/store"
)

// App returns the whole product on this function's table and queues.
func (e Env) App(secrets Secrets) *host.App {
	return host.New(host.Config{
		Table:         e.Table,
		Queues:        e.Queues,
		Now:           time.Now,
		Log:           e.Log,
		BaseURL:       e.BaseURL,
		AllowPrivate:  e.AllowPrivate,
		OperatorToken: secrets[OperatorToken],
		Mail:          secrets.Relay(),
		Meaning:       e.Meaning,
	})
}

// Pipeline returns only the steps, which keeps the API and the pages out of a worker's binary.
func (e Env) Pipeline(secrets Secrets) *pipeline.Pipeline {
	now := func() time.Time { return time.Now().UTC() }
	return pipeline.New(pipeline.Config{
		Store:        store.New(e.Table, now),
		Queues:       e.Queues,
		Now:          now,
		Log:          e.Log,
		BaseURL:      e.BaseURL,
		AllowPrivate: e.AllowPrivate,
		Mail:         secrets.Relay(),
		Meaning:      e.Meaning,
	})
}
