package wire

import (
	"time"
)

// Resent counts the dead letters that went back to their queue.
type Resent struct {
	Resent int `json:"resent"`
}

// Depth counts a queue's messages. On SQS the counts are approximate.
type Depth struct {
	Queue string `json:"queue"`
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
