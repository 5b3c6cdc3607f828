// Package train records ratings and fits the models to them.
//
// Step.Rate writes a rating and its counts in one transaction, while the user waits. Step.Train follows it up
// from the queue: it refits the user's and the team's models, and asks for second looks.
package train

import (
	"sync/atomic"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// Step is the train step. It is safe for concurrent use.
type Step struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
	Now   func() time.Time

	// lastStamp orders ratings that this process accepts within one tick of its clock.
	lastStamp atomic.Int64
}
