// Package train records ratings and fits the models to them.
//
// Step.Rate writes a rating and its counts in one transaction, while the user waits. Step.FollowUp then runs from
// the queue: it asks for second looks, and fits the team's and the user's models again when package filter says that
// they are due. The classify step asks for Step.UpdateModels too, as a user's alerts change. A team's jobs run one at
// a time, so they never contend with each other.
package train

import (
	"sync/atomic"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/reader"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/store"
)

// Step is the train step. It is safe for concurrent use.
type Step struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Reader  *reader.Step
	Vectors *vectors.Source
	Now     func() time.Time

	// lastStamp orders ratings that this process accepts within one tick of its clock.
	lastStamp atomic.Int64
}
