package onlambda

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/events"
)

const (
	// windDown is how long before Lambda's deadline a step is told to stop.
	windDown = 3 * time.Second
	// lastCall is how long before it a batch is reported, even if a step has not stopped. After a
	// timeout, Lambda would repeat the messages that succeeded too.
	lastCall = 500 * time.Millisecond
)

// BatchHandler takes messages from SQS and names those that must come again.
type BatchHandler func(context.Context, events.SQSEvent) (events.SQSEventResponse, error)

// Batches runs a step on all of a batch at once, so that a slow message delays no other. The messages
// of a FIFO group run in order, and stop at the first failure.
func Batches(log *slog.Logger, step func(ctx context.Context, body []byte) error) BatchHandler {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		working, stop := before(ctx, windDown)
		defer stop()
		waiting, finish := before(ctx, lastCall)
		defer finish()

		done := make([]atomic.Bool, len(event.Records))
		var wg sync.WaitGroup
		for _, lane := range lanes(event.Records) {
			wg.Go(func() {
				for _, i := range lane {
					m := event.Records[i]
					if err := safely(working, step, m.Body); err != nil {
						log.Error("a message failed", "id", m.MessageId, "attempt", m.Attributes["ApproximateReceiveCount"], "error", err)
						return
					}
					done[i].Store(true)
				}
			})
		}
		go func() { wg.Wait(); finish() }()
		if <-waiting.Done(); errors.Is(waiting.Err(), context.DeadlineExceeded) {
			log.Error("a step did not stop in time")
		}

		response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
		for i, m := range event.Records {
			if !done[i].Load() {
				response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: m.MessageId})
			}
		}
		return response, nil
	}
}

// lanes lists the positions of each FIFO group's messages. Any other message has a lane to itself.
func lanes(messages []events.SQSMessage) map[string][]int {
	lanes := map[string][]int{}
	for i, m := range messages {
		lane := m.Attributes["MessageGroupId"]
		if lane == "" {
			lane = fmt.Sprint(" ", i) // no group has a space
		}
		lanes[lane] = append(lanes[lane], i)
	}
	return lanes
}

// safely keeps one message's panic from failing the others.
func safely(ctx context.Context, step func(context.Context, []byte) error, body string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	return step(ctx, []byte(body))
}
