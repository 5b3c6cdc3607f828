// Package classify decides each alert for each subscriber: by rules, as a duplicate, or by the learned filter.
// It stores the decisions, and hands what is to be delivered to the outboxes. Start at Step.Classify.
package classify

import (
	"log/slog"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/pipeline/reader"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/store"
)

// Step is the classify step. It is safe for concurrent use.
type Step struct {
	Store    *store.Store
	Jobs     *jobs.Dispatcher
	Reader   *reader.Step
	Outbox   *outbox.Step
	Vectors  *vectors.Source
	Models   *ModelCache
	Tallies  *TallyCache
	Sketches *SketchCache
	Now      func() time.Time
	Log      *slog.Logger
	Count    func(what, outcome string, n int)
	// BaseURL starts the links in notices.
	BaseURL string
	// FirstPassLimit is how long after an alert's arrival a first pass may still be encoding. In a burst, the batches
	// behind the first few are older than that, and so clear the queue without encoding at all.
	FirstPassLimit time.Duration
}
