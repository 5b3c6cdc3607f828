package jobs

import (
	"context"
	"time"

	"feedme/shared/domain"
)

// runTime is how long one run of a long job goes on starting pages. It is well within a function's timeout, and
// it lets the team's other jobs have their turn.
const runTime = 20 * time.Second

// InPages does a job that may be too long for one run. It calls page, which must save its own place, until that
// reports that the job is done. When the run's time is up, it submits the job again for the next run.
func (d *Dispatcher) InPages(ctx context.Context, job domain.Job, page func() (done bool, err error)) error {
	stop := d.Now().Add(runTime)
	for d.Now().Before(stop) {
		done, err := page()
		if done || err != nil {
			return err
		}
	}
	return d.Submit(ctx, job)
}
