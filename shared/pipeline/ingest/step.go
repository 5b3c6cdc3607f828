// Package ingest takes alerts in: it schedules and polls feeds, and accepts what is pushed to inboxes.
//
// Both ways end alike. The new alerts are stored, and then one transaction records that they were seen and
// files the job that has them decided. Start at Step.Poll or Step.Push. A feed's path is:
//
//	Schedule  sends the feeds that are due, in jobs of up to 64
//	Poll      fetches a job's feeds, and backs off those that fail
//	Ingest    tells new entries from known ones and news from backlog, and commits
//
// Subscribing goes through Ingest or Join, in the same kind of transaction, so that no alert falls between a
// poll and a new subscriber.
package ingest

import (
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/reader"
	"feedme/shared/source/feed"
	"feedme/shared/store"
)

// Step is the poll step. The api step calls it too, to push, subscribe and refresh. It is safe for concurrent use.
type Step struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Fetcher *feed.Fetcher
	Reader  *reader.Step
	// Client confirms SNS subscriptions.
	Client *http.Client
	Now    func() time.Time
	Log    *slog.Logger
	Count  func(what, outcome string, n int)
	// BaseURL starts the links in notices.
	BaseURL string

	// idleMinute is the last minute in which Schedule found nothing due, and so recorded nothing.
	idleMinute atomic.Int64
}
