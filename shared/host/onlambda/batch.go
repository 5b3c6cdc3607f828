package onlambda

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
)

const (
	// lastCall is how long before Lambda's deadline a batch is reported, even if a step has not stopped. After a
	// timeout, Lambda would repeat the messages that succeeded too.
	lastCall = 500 * time.Millisecond
	// windDown is how long before the deadline a step is told to stop. It leaves the slowest step to stop, which
	// is deliver, all of its grace and a little to spare.
	windDown = outbox.Grace + 500*time.Millisecond + lastCall
)

// BatchHandler takes messages from SQS and names those that must come again.
type BatchHandler = Handler[events.SQSEvent, events.SQSEventResponse]

// Step handles the body of one message.
type Step func(ctx context.Context, body []byte) error

// Batches runs a step on all of a batch at once, so that a slow message delays no other. The messages
// of a FIFO group run in order, and stop at the first failure.
func Batches(log *slog.Logger, step Step) BatchHandler {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		working, stopWorking := before(ctx, windDown)
		defer stopWorking()
		waiting, stopWaiting := before(ctx, lastCall)
		defer stopWaiting()

		var done sync.Map // the ids of the messages that succeeded
		var running sync.WaitGroup
		for _, sequence := range sequences(event.Records) {
			running.Go(func() { runInOrder(working, log, step, sequence, &done) })
		}
		go func() {
			running.Wait()
			stopWaiting()
		}()
		<-waiting.Done()
		if errors.Is(waiting.Err(), context.DeadlineExceeded) {
			log.Error("a step did not stop in time")
		}

		failures := []events.SQSBatchItemFailure{}
		for _, m := range event.Records {
			if _, succeeded := done.Load(m.MessageId); !succeeded {
				failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: m.MessageId})
			}
		}
		return events.SQSEventResponse{BatchItemFailures: failures}, nil
	}
}

// sequences gathers each FIFO group's messages. Any other message is a sequence by itself: on a standard
// queue, a group id names only the team.
func sequences(messages []events.SQSMessage) map[string][]events.SQSMessage {
	all := map[string][]events.SQSMessage{}
	for _, m := range messages {
		name := m.MessageId
		if strings.HasSuffix(m.EventSourceARN, ".fifo") {
			name = m.Attributes["MessageGroupId"]
		}
		all[name] = append(all[name], m)
	}
	return all
}

// runInOrder handles messages until one fails, and notes those that succeed.
func runInOrder(ctx context.Context, log *slog.Logger, step Step, messages []events.SQSMessage, done *sync.Map) {
	for _, m := range messages {
		err := ctx.Err()
		if err == nil {
			err = jobs.Recovering(func() error { return step(ctx, []byte(m.Body)) })
		}
		if err != nil {
			attempt := m.Attributes["ApproximateReceiveCount"]
			log.Error("a message failed", "id", m.MessageId, "attempt", attempt, "error", err)
			return
		}
		done.Store(m.MessageId, true)
	}
}
