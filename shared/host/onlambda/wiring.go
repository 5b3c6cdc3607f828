package onlambda

import (
	"time"

	"feedme/shared/pipeline"
	"feedme/shared/store"
)

// Pipeline returns the steps on this function's table and queues. It does not use package host, which would
// put the API and the pages in every worker's binary.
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

		FirstPassLimit: firstPassLimit,
	})
}
