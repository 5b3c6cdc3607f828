// Package jobs carries work from one step to the next.
//
// A job is the body of a queue message. One that must not be lost is also filed in the table until it is
// done, and sent again when it is overdue. So the table alone holds everything that was accepted, and the
// queues only make it prompt. Start at Dispatcher.Commit.
package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/queue"
)

// A filed job is sent again if it is not done after firstTimeout. That doubles with each send, up to maxTimeout.
const (
	firstTimeout = 5 * time.Minute
	maxTimeout   = 24 * time.Hour
)

// Dispatcher files jobs and puts them on their queues. It is safe for concurrent use.
type Dispatcher struct {
	Store  *store.Store
	Queues queue.Sender
	Now    func() time.Time
	Log    *slog.Logger
}

// At returns a job that Commit only files. The schedule step sends it once due has passed.
func At(due time.Time, job domain.Job) domain.Job {
	job.ID = store.JobID(due)
	job.Sends = 0
	return job
}

// Commit makes jobs part of a write. It calls write, which must file the jobs that it is given in the same
// transaction as its own records, and then sends them. Once write has succeeded the jobs will be done.
func (d *Dispatcher) Commit(ctx context.Context, jobs []domain.Job, write func(filed []domain.Job) error) error {
	filed := make([]domain.Job, len(jobs))
	var toSend []domain.Job
	for i, job := range jobs {
		if job.ID != "" { // made by At
			filed[i] = job
			continue
		}
		filed[i] = d.withDeadline(job)
		toSend = append(toSend, filed[i])
	}
	if err := write(filed); err != nil {
		return err
	}
	d.SendOrLog(ctx, toSend...)
	return nil
}

// Submit files jobs and sends them. Once they are filed they will be done, whatever fails after.
func (d *Dispatcher) Submit(ctx context.Context, jobs ...domain.Job) error {
	return d.SubmitAfter(ctx, 0, jobs...)
}

// SubmitAfter is Submit for jobs that are to start after a delay of at most a few minutes.
func (d *Dispatcher) SubmitAfter(ctx context.Context, delay time.Duration, jobs ...domain.Job) error {
	filed := make([]domain.Job, len(jobs))
	for i, job := range jobs {
		filed[i] = d.withDeadline(job)
	}
	if err := d.Store.FileJobs(ctx, filed...); err != nil {
		return fmt.Errorf("filing %d jobs: %w", len(filed), err)
	}
	return d.SendAfter(ctx, delay, filed...)
}

// Finish forgets a job that is done, if it was filed, and starts the jobs that follow from it.
//
// A lone successor is sent under the job's id, and the job stays filed until the successor is done. That saves two
// writes. If the successor's message is lost, the first job becomes overdue and is done again, so it must then give
// the same successor.
func (d *Dispatcher) Finish(ctx context.Context, job domain.Job, successors ...domain.Job) error {
	if len(successors) == 1 && job.ID != "" {
		successor := successors[0]
		successor.ID = job.ID
		return d.Send(ctx, successor)
	}
	if len(successors) > 0 {
		if err := d.Submit(ctx, successors...); err != nil {
			return err
		}
	}
	if job.ID == "" {
		return nil
	}
	if err := d.Store.FinishJobs(ctx, job); err != nil {
		return fmt.Errorf("finishing job %s: %w", job.ID, err)
	}
	return nil
}

// withDeadline gives a job that is about to be sent an id that says when it is overdue.
func (d *Dispatcher) withDeadline(job domain.Job) domain.Job {
	doublings := min(job.Sends, 10)
	timeout := min(firstTimeout<<doublings, maxTimeout)
	job.ID = store.JobID(d.Now().Add(timeout))
	job.Sends++
	return job
}

// Send puts jobs on their queues without filing them.
func (d *Dispatcher) Send(ctx context.Context, jobs ...domain.Job) error {
	return d.SendAfter(ctx, 0, jobs...)
}

// SendOrLog is Send for work that the schedule step would find anyway. A failure only delays that work, so it
// is logged and not returned: a caller who saw an error would repeat what has been accepted.
func (d *Dispatcher) SendOrLog(ctx context.Context, jobs ...domain.Job) {
	if err := d.Send(context.WithoutCancel(ctx), jobs...); err != nil {
		d.Log.Warn("work is delayed until the schedule step sends it", "jobs", len(jobs), "error", err)
	}
}

// SendAfter is Send for jobs that are to start after a delay.
func (d *Dispatcher) SendAfter(ctx context.Context, delay time.Duration, jobs ...domain.Job) error {
	messages := map[queue.Name][]queue.Message{}
	for _, job := range jobs {
		body, err := json.Marshal(job)
		if err != nil {
			return fmt.Errorf("encoding a job: %w", err)
		}
		name, message := route(job)
		message.Body = body
		message.Delay = delay
		messages[name] = append(messages[name], message)
	}
	for _, name := range queue.Names {
		if len(messages[name]) == 0 {
			continue
		}
		if err := d.Queues.Send(ctx, name, messages[name]...); err != nil {
			return fmt.Errorf("sending %d jobs to the %s queue: %w", len(messages[name]), name, err)
		}
	}
	return nil
}
