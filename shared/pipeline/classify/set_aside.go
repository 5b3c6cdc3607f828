package classify

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

// Encoding is by far the slowest part of deciding, and an alert that a rule decides must not wait behind it.
// So a batch's first pass encodes only while that delays nothing else. Otherwise it decides what needs no model,
// and sets the rest aside as a slow job, which has workers of its own.

// maySetAside reports whether this is a first pass, and a slow job could get the vectors that it cannot.
func (r *run) maySetAside() bool {
	return !r.batch.Slow && !r.batch.SecondLook && r.step.Vectors.Ready()
}

// isFirstSight reports whether no earlier job has had the batch's alerts, so that little is stored about them yet.
func (r *run) isFirstSight() bool { return !r.batch.Slow && !r.batch.SecondLook && !r.batch.Waited }

// firstPassPatience returns how long a first pass may encode. It is not positive if the pass may not begin.
func (r *run) firstPassPatience() time.Duration {
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			if verdict, _, settled := r.settle(alert, s); settled && verdict == domain.Deliver {
				return 0
			}
		}
	}
	latest := domain.Arrival(slices.Max(r.batch.Alerts))
	return r.step.FirstPassLimit - r.step.Now().Sub(latest)
}

// setAside leaves an alert's decisions for some users to a slow job. Alerts that wait for the same users share one.
func (r *run) setAside(alert domain.Alert, users []string) {
	for _, job := range r.slowJobs {
		if slices.Equal(job.Batch.Users, users) {
			job.Batch.Alerts = append(job.Batch.Alerts, alert.ID)
			return
		}
	}
	later := r.batch
	later.Alerts = []string{alert.ID}
	later.Users = users
	later.Slow = true
	later.Waited = false // another feed's copy may have been set aside too
	r.slowJobs = append(r.slowJobs, domain.Job{Batch: &later})
}
