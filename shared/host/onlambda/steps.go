package onlambda

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"feedme/shared/pipeline"
	"feedme/shared/store/queue"
)

// Worker returns the handler of the function that reads a queue.
func Worker(p *pipeline.Pipeline, log *slog.Logger, from queue.Name) BatchHandler {
	return Batches(log, func(ctx context.Context, body []byte) error { return p.Handle(ctx, from, body) })
}

// TickHandler takes a tick of the schedule, whose content does not matter.
type TickHandler func(context.Context) error

// Ticks returns a handler that runs the steps, in turn, for each tick of the schedule.
func Ticks(steps ...func(context.Context) error) TickHandler {
	return func(ctx context.Context) (err error) {
		ctx, cancel := before(ctx, windDown)
		defer cancel()
		for _, step := range steps {
			err = errors.Join(err, step(ctx))
		}
		return err
	}
}

const (
	// LogDeadLetters raises the stack's alarm. Alarms on the queues' own metrics would each be billed.
	LogDeadLetters = "a queue has dead letters"
	// WatchInterval is how often the dead letters are counted.
	WatchInterval = 15 * time.Minute
)

// WatchDeadLetters returns a step that logs each queue with dead letters, once in a WatchInterval.
func WatchDeadLetters(log *slog.Logger, queues queue.Queues) func(context.Context) error {
	var next time.Time
	return func(ctx context.Context) error {
		if time.Now().Before(next) {
			return nil
		}
		depths, err := queues.Depths(ctx)
		if err != nil {
			return err
		}
		next = time.Now().Add(WatchInterval)
		for _, depth := range depths {
			if depth.Dead > 0 {
				log.Error(LogDeadLetters, "queue", depth.Queue, "count", depth.Dead)
			}
		}
		return nil
	}
}
