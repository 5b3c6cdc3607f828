// Package ingest takes alerts in: it schedules and polls feeds, and accepts what is pushed to inboxes.
//
// Both ways end alike. The new alerts are stored, and then one transaction records that they were seen and
// files the job that has them decided. Start at Step.Poll or Step.Push.
package ingest

import (
	"log/slog"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/source/feed"
	"feedme/shared/store"
)

// Step is the poll step, with the ways in that users call. It is safe for concurrent use.
type Step struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Fetcher *feed.Fetcher
	Now     func() time.Time
	Log     *slog.Logger
	Count   func(what, outcome string, n int)
	// BaseURL starts the links in notices.
	BaseURL string
}
