// Package learning reports on what a user's filter has learned, and has the ways to teach it faster: examples,
// chosen questions and suggested rules.
package learning

import (
	"time"

	"feedme/shared/filter/meaning"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/train"
	"feedme/shared/service/history"
	"feedme/shared/store"
)

// Service reports on and teaches users' filters.
type Service struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Train   *train.Step
	Meaning meaning.Encoder
	Now     func() time.Time

	History *history.Service
}
