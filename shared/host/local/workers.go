package local

import (
	"context"
	"sync"
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/store/queue"
	"feedme/shared/store/queue/memory"
)

const (
	schedulePeriod = 2 * time.Second
	sweepPeriod    = 10 * time.Minute
	// stepTimeout ends a step that hangs, as Lambda would.
	stepTimeout = 5 * time.Minute
)

// startWorkers takes new work until ctx ends, and does it under work.
func (s *Server) startWorkers(ctx, work context.Context, running *sync.WaitGroup) {
	for _, name := range queue.Names {
		running.Go(func() { s.consume(ctx, work, name, running) })
	}
	running.Go(func() { s.every(ctx, schedulePeriod, "schedule", s.Pipeline.Schedule) })
	running.Go(func() { s.every(ctx, sweepPeriod, "sweep", s.sweep) })
}

// consume gives each message a goroutine. The queue decides how many run at once, and whose.
func (s *Server) consume(ctx, work context.Context, name queue.Name, running *sync.WaitGroup) {
	for {
		message, err := s.queues.Receive(ctx, name)
		if err != nil {
			return
		}
		running.Go(func() { s.handle(work, message) })
	}
}

func (s *Server) handle(ctx context.Context, message memory.Received) {
	succeeded := s.runStep(ctx, string(message.Queue), func(ctx context.Context) error {
		return s.Pipeline.Handle(ctx, message.Queue, message.Body)
	})
	if succeeded {
		s.queues.Done(message)
	} else {
		s.queues.Fail(message)
	}
}

func (s *Server) sweep(ctx context.Context) error {
	_, err := s.table.Sweep(ctx)
	return err
}

// every runs a step at once, and then in each period until ctx ends.
func (s *Server) every(ctx context.Context, period time.Duration, step string, run func(context.Context) error) {
	ticks := time.Tick(period)
	for {
		s.runStep(ctx, step, run)
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// runStep runs a step, logs its failure, and reports whether it succeeded.
func (s *Server) runStep(ctx context.Context, step string, run func(context.Context) error) bool {
	limited, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	began := time.Now()
	err := jobs.Recovering(func() error { return run(limited) })
	if err != nil && ctx.Err() == nil { // a stop is not the step's fault
		s.log.Error("a step failed and will be tried again", "step", step, "error", err)
	}
	s.metrics.stepEnded(step, err == nil, time.Since(began).Seconds())
	return err == nil
}
