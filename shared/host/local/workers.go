package local

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"

	"feedme/shared/store/queue"
	queuebolt "feedme/shared/store/queue/bolt"
)

// workers is how many of a queue's messages are handled at once. Polls and deliveries mostly wait on
// the network, and must not wait on each other; decisions and training use the processor.
var workers = map[queue.Name]int{queue.Poll: 32, queue.Classify: 8, queue.Deliver: 512, queue.Train: 2}

// stepTimeout ends a step that hangs, as Lambda would.
const stepTimeout = 5 * time.Minute

// startWorkers takes new work until ctx ends, and does it under work.
func (s *Server) startWorkers(ctx, work context.Context, group *errgroup.Group) {
	for _, name := range queue.Names {
		group.Go(func() error { return s.consume(ctx, work, name) })
	}
	group.Go(func() error {
		s.try(ctx, "resume", s.Pipeline.Jobs.Resume)
		return s.every(ctx, 2*time.Second, "schedule", s.Pipeline.Schedule)
	})
	group.Go(func() error {
		return s.every(ctx, 10*time.Minute, "sweep", func(ctx context.Context) error {
			_, err := s.table.Sweep(ctx)
			return err
		})
	})
	// Wakes are not filed as jobs, so nothing else would repeat those that died while the disk was full.
	group.Go(func() error {
		return s.every(ctx, time.Hour, "resend", func(ctx context.Context) error {
			_, err := s.queues.Resend(ctx, queue.Deliver)
			return err
		})
	})
}

func (s *Server) consume(ctx, work context.Context, name queue.Name) error {
	var running errgroup.Group
	running.SetLimit(workers[name])
	for {
		message, err := s.queues.Receive(ctx, name)
		if err != nil {
			_ = running.Wait() // they return no errors
			if ctx.Err() != nil {
				return nil
			}
			return err
		}
		running.Go(func() error {
			s.handle(work, message)
			return nil
		})
	}
}

func (s *Server) handle(ctx context.Context, message queuebolt.Received) {
	done := s.try(ctx, string(message.Queue), func(ctx context.Context) error { return s.Pipeline.Handle(ctx, message.Queue, message.Body) })
	if done {
		s.queues.Done(message)
	} else if ctx.Err() == nil { // a stop is not the message's fault
		s.try(ctx, "requeue", func(context.Context) error { return s.queues.Fail(message) })
	}
}

func (s *Server) every(ctx context.Context, period time.Duration, step string, run func(context.Context) error) error {
	for tick := time.Tick(period); ; {
		s.try(ctx, step, run)
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

// try runs a step and logs its failure. A panic fails the one message, not the server.
func (s *Server) try(ctx context.Context, step string, run func(context.Context) error) (done bool) {
	limited, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var err error
	began := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if done = err == nil; !done && ctx.Err() == nil {
			s.log.Error("a step failed and will be tried again", "step", step, "error", err)
		}
		s.metrics.stepEnded(step, done, time.Since(began).Seconds())
	}()
	err = run(limited)
	return
}
