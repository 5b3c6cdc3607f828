// Package queue is SQS's model cut to what FeedMe uses.
//
// A queue only makes work prompt, and may lose a message: the table holds whatever must be done. The
// adapters are sqs, and memory for one process. Both pass the suite in queuetest.
package queue

import (
	"context"
	"errors"
	"time"
)

// Name is one of the four queues. Each is named for the step that reads it.
type Name string

// The queues. Train is FIFO; the others deliver in any order. All deliver at least once.
const (
	Poll     Name = "poll"
	Classify Name = "classify"
	Deliver  Name = "deliver"
	Train    Name = "train"
)

// Names lists every queue.
var Names = []Name{Poll, Classify, Deliver, Train}

// SQS's limits, which every adapter enforces, and our own.
const (
	MaxBodyBytes = 1 << 20
	MaxDelay     = 15 * time.Minute
	// MaxReceives is how often a message is tried before it becomes a dead letter.
	MaxReceives = 5
)

// ErrLimit means that a message is past one of SQS's limits. Trying again cannot help.
var ErrLimit = errors.New("queue: past a limit")

// Message is one unit of work.
type Message struct {
	// Body is a JSON document. The receiver gets an equal one, though it may be escaped differently.
	Body []byte
	// Delay hides the message for a while, rounded up to a second. Train takes none.
	Delay time.Duration
	// Group names the team whose work this is. Groups share the workers fairly, so that one team's flood
	// does not delay another's alerts. On Train it is required, and a group's messages are handled one at
	// a time, in order.
	Group string
	// Urgent keeps the message from waiting behind ordinary ones, even those of its own group.
	Urgent bool
	// Slow marks work that is known to take long, so that it keeps no worker from ordinary messages.
	Slow bool
	// Lane divides a group further, by source. Only the memory adapter can use it.
	Lane string
}

// Sender is all that the steps need.
type Sender interface {
	// Send takes any number of messages. After an error, some may have been sent.
	Send(ctx context.Context, to Name, messages ...Message) error
}

// Depth counts a queue's messages. On SQS the counts are approximate.
type Depth struct {
	Queue Name `json:"queue"`
	// Waiting includes delayed messages.
	Waiting int `json:"waiting"`
	Running int `json:"running"`
	Dead    int `json:"dead"`
}

// DeadLetter is a message that kept failing.
type DeadLetter struct {
	ID   string    `json:"id"`
	Body string    `json:"body"`
	Sent time.Time `json:"sent"`
}

// Queues adds what an operator needs.
type Queues interface {
	Sender
	// Depths reports on every queue, in the order of Names.
	Depths(ctx context.Context) ([]Depth, error)
	// DeadLetters shows up to limit of a queue's dead letters, and leaves them there.
	DeadLetters(ctx context.Context, of Name, limit int) ([]DeadLetter, error)
	// Resend moves a queue's dead letters back to it, and returns how many it moved.
	Resend(ctx context.Context, to Name) (int, error)
}
