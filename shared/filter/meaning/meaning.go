// Package meaning turns a text into a sentence vector, so that the filter can tell that two alerts are about the
// same thing even when they share no word.
//
// Start with [Encoder], which is all that the rest of FeedMe sees, and [Vector], which is what it stores.
// [Model] is the real encoder: it adds a cache and a fair share of the processor to package bert, which computes
// IBM's multilingual Granite R2. [Start] and [Load] turn the operator's setting into an encoder, and download and
// pack the model when they have to. [None] and [StandIn] need no files.
package meaning

import (
	"context"
	"errors"
)

// State says whether an [Encoder] can make vectors.
type State string

// The states of an encoder.
const (
	Ready   State = "ready"
	Loading State = "loading" // the model is being downloaded, packed or checked
	Off     State = "off"     // the operator turned it off, or it could not be had
)

// ErrOff is the error of an encoder that has no model.
var ErrOff = errors.New("the sentence model is off")

// An Encoder makes sentence vectors. It is safe for concurrent use.
type Encoder interface {
	State() State

	// Encode returns one vector for each text, in order, even when it fails: the vectors that it did not make are
	// nil, and the error says why. It stops when ctx ends. While the model is loading, it waits.
	// The vectors may be shared with other callers, so they must not be changed.
	Encode(ctx context.Context, texts []string) ([]Vector, error)
}

// Text is what to encode for an alert or an example.
func Text(title, summary string) string {
	if summary == "" {
		return title
	}
	return title + ". " + summary
}

// None is the encoder of a FeedMe that judges by words alone.
type None struct{}

// State is always Off.
func (None) State() State { return Off }

// Encode makes no vector.
func (None) Encode(_ context.Context, texts []string) ([]Vector, error) {
	return make([]Vector, len(texts)), ErrOff
}
