// Package outbox delivers kept alerts. Each destination has an outbox in the table, and one worker at a time.
// Start at Step.Enqueue, which fills outboxes, and Step.Deliver, which works on one.
package outbox

import (
	"log/slog"
	"time"

	"feedme/shared/notify"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step is the deliver step. It is safe for concurrent use.
type Step struct {
	Store  *store.Store
	Jobs   *jobs.Dispatcher
	Sender *notify.Sender
	Now    func() time.Time
	Log    *slog.Logger
	Count  func(what, outcome string, n int)
	// BaseURL starts every link that goes out.
	BaseURL string
	// Epoch, if set, names this run of the only process. Leases of other runs are void.
	Epoch string
}
