package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
)

const jobsPerPage = 200

// LogStalled is logged when work has gone undone for over half an hour. On AWS it raises an alarm.
const LogStalled = "work is long overdue"

// stalledSends is how often a job has been sent after half an hour: its timeouts were 5, 10 and 20 minutes.
const stalledSends = 3

// SendDue sends the filed jobs whose wait has ended, and those that were sent and never finished.
func (d *Dispatcher) SendDue(ctx context.Context) error {
	return d.eachPage(ctx, d.Now(), func(jobs []domain.Job) error { return d.sendAgain(ctx, jobs) })
}

// SendDueMigration is SendDue for the job of a migration alone. All other work waits for that one.
func (d *Dispatcher) SendDueMigration(ctx context.Context) error {
	return d.eachPage(ctx, d.Now(), func(jobs []domain.Job) error {
		return d.sendAgain(ctx, slices.DeleteFunc(jobs, func(job domain.Job) bool { return job.Migration == nil }))
	})
}

// sendAgain files jobs under new ids, due later, and sends them. Only then are the old ids forgotten.
func (d *Dispatcher) sendAgain(ctx context.Context, jobs []domain.Job) error {
	d.logStalled(jobs)
	if err := d.Submit(ctx, jobs...); err != nil {
		return err
	}
	return d.Store.FinishJobs(ctx, jobs...)
}

// Postpone puts a job that has come off its queue back in the table, where the next SendDue finds it.
func (d *Dispatcher) Postpone(ctx context.Context, job domain.Job) error {
	if err := d.Store.FileJobs(ctx, At(d.Now(), job)); err != nil {
		return fmt.Errorf("postponing a job: %w", err)
	}
	return d.Finish(ctx, job)
}

func (d *Dispatcher) logStalled(jobs []domain.Job) {
	stalled := map[queue.Name]int{}
	for _, job := range jobs {
		if job.Sends >= stalledSends {
			stalled[QueueOf(job)]++
		}
	}
	for name, count := range stalled {
		d.Log.Error(LogStalled, "queue", name, "count", count)
	}
}

// Resume sends at once all work that was started and not finished, without waiting until it is overdue.
// It is for a restart, which has emptied the queues.
func (d *Dispatcher) Resume(ctx context.Context) error {
	return d.eachPage(ctx, d.Now().AddDate(1, 0, 0), func(jobs []domain.Job) error {
		started := slices.DeleteFunc(jobs, func(job domain.Job) bool { return job.Sends == 0 })
		return d.Send(ctx, started...)
	})
}

func (d *Dispatcher) eachPage(ctx context.Context, dueBy time.Time, handle func([]domain.Job) error) error {
	after := ""
	for {
		jobs, err := d.Store.Jobs(ctx, dueBy, after, jobsPerPage)
		if err != nil {
			return fmt.Errorf("listing filed jobs: %w", err)
		}
		if len(jobs) == 0 {
			return nil
		}
		after = jobs[len(jobs)-1].ID
		if err := handle(jobs); err != nil {
			return err
		}
		if len(jobs) < jobsPerPage {
			return nil
		}
	}
}
