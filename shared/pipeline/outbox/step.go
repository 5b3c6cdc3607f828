// Package outbox delivers kept alerts, at least once each.
//
// Every destination has an outbox, and one worker at a time holds its lease. Step.Enqueue hands new deliveries
// to the workers, and Step.Deliver is a worker's loop:
//
//	claim    take the lease, and read the pending rows            lease.go, worklist.go
//	plan     choose what to do now, or when to look again         plan*.go
//	send     build the messages and post them                     send.go, round.go, bundle.go, digest.go, checkin.go
//	record   store the outcomes, and tell the user of trouble     record.go, notices.go
//
// Planning is a pure function. It follows four rules, each written once:
//
//	schedule.go   how and when a delivery goes: quiet hours, the daily cap, digests and backoff
//	health.go     whether the destination works: its states, and the table of their transitions
//	retry.go      when a failed message is tried again, and when in its plainest form
//	alarms.go     how the last word about an alarm stays its latest state
//
// Until it is finished, a delivery is in one of three places in the table:
//
//   - A new one is in the filed job that wakes its outbox. Most are sent from there, and never get a pending row.
//   - One that has to wait is a pending row. Before a worker lets go of an outbox with such rows, it files
//     the next wake. So a lost queue message costs only time: the schedule step sends any filed job that is overdue.
//   - One that waits for a digest is only its decision. The outbox marks where in the history the digest begins.
package outbox

import (
	"context"
	"log/slog"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step is the deliver step. It is safe for concurrent use.
type Step struct {
	Store  *store.Store
	Jobs   *jobs.Dispatcher
	Sender *notify.Sender
	Alerts *AlertCache
	// Rescore returns, by alert, what the filter now makes of some decisions. Even with an error, it may have some.
	Rescore func(ctx context.Context, user domain.User, decisions []domain.Decision) (map[string]float32, error)
	Now     func() time.Time
	Log     *slog.Logger
	Count   func(what, outcome string, n int)
	// BaseURL starts every link that goes out.
	BaseURL string
	// Epoch, if set, names this run of the only process. Leases of other runs are void.
	Epoch string
}
