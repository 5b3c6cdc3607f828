package pipeline

import (
	"context"
	"encoding/json"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/queue"
)

// patience is how long a filed job may take before it is sent again. It doubles with each send.
const patience = 5 * time.Minute

// Filed gives a job the id under which it is to be filed, for a caller that then sends it.
func (p *Pipeline) Filed(job domain.Job) domain.Job {
	job.ID = store.JobID(p.Now().Add(min(patience<<min(job.Sends, 10), 24*time.Hour)))
	job.Sends++
	return job
}

// Send puts jobs on their queues.
func (p *Pipeline) Send(ctx context.Context, jobs ...domain.Job) error {
	return p.sendAfter(ctx, 0, jobs...)
}

func (p *Pipeline) sendAfter(ctx context.Context, delay time.Duration, jobs ...domain.Job) error {
	messages := map[queue.Name][]queue.Message{}
	for _, job := range jobs {
		body, err := json.Marshal(job)
		if err != nil {
			return err
		}
		to, message := queue.Poll, queue.Message{Body: body, Delay: delay}
		switch {
		case job.Batch != nil:
			to = queue.Classify
		case job.Wake != nil:
			to = queue.Deliver
		case job.Chore != nil:
			to, message.Group = queue.Train, job.Chore.Team
		}
		messages[to] = append(messages[to], message)
	}
	for _, to := range queue.Names {
		if len(messages[to]) == 0 {
			continue
		}
		if err := p.Queues.Send(ctx, to, messages[to]...); err != nil {
			return err
		}
	}
	return nil
}

// Submit files jobs and sends them. Once they are filed they will be done, whatever fails after.
func (p *Pipeline) Submit(ctx context.Context, jobs ...domain.Job) error {
	return p.submitAfter(ctx, 0, jobs...)
}

func (p *Pipeline) submitAfter(ctx context.Context, delay time.Duration, jobs ...domain.Job) error {
	filed := make([]domain.Job, len(jobs))
	for i, job := range jobs {
		filed[i] = p.Filed(job)
	}
	if err := p.Store.FileJobs(ctx, filed...); err != nil {
		return err
	}
	return p.sendAfter(ctx, delay, filed...)
}

// SendFiled sends jobs that are filed. A failure only delays them, so it is logged and not returned:
// a caller who saw an error would repeat work that has been accepted.
func (p *Pipeline) SendFiled(ctx context.Context, jobs ...domain.Job) {
	if err := p.Send(context.WithoutCancel(ctx), jobs...); err != nil {
		p.Log.Warn("work is delayed until the schedule step sends it", "jobs", len(jobs), "error", err)
	}
}
