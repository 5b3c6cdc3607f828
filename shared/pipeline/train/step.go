// Package train records ratings and fits the models to them.
//
// Step.Rate writes a rating and its counts in one transaction, while the user waits. Step.Train follows it up from
// the queue: it asks for second looks, and fits the team's and the user's models again when package filter says that
// they are due. The classify step asks for training too, as a user's alerts change. Erasing a user or a team is
// also done here, because it must take ratings back in order with the team's other training.
package train

import (
	"sync/atomic"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/store"
)

// Step is the train step. It is safe for concurrent use.
type Step struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Vectors *vectors.Source
	Now     func() time.Time

	// lastStamp orders ratings that this process accepts within one tick of its clock.
	lastStamp atomic.Int64
}
