package main

import (
	"slices"
	"strings"
)

// step is one function: its size, and all that its role allows.
type step struct {
	name    string
	memory  int // MB; Lambda gives processor time in proportion, and a whole core at 1769
	timeout int // seconds

	// batch is the most messages in one invocation, for a step that reads the queue of its name.
	batch int
	fifo  bool
	// share is the most invocations at once on an account with a small quota. Zero sets no limit.
	share int

	// table lists the DynamoDB actions that it needs beyond those of every step.
	table   []string
	sendsTo []string
	// secrets are the ones that it reads from Parameter Store.
	secrets []string
	// links is set if it makes links to the API.
	links bool
	// meaning is set if it needs the sentence model.
	meaning bool
}

const (
	// maxMemory is the most that some new accounts allow a function, and no API tells which accounts those are.
	maxMemory = 512
	// modelMemory is what the sentence model's file takes once it is mapped, outside Go's heap.
	modelMemory = 110
)

// heapLimit is the size in MB at which Go collects garbage harder, so that Lambda does not kill the process.
func (s step) heapLimit() int {
	free := s.memory
	if s.meaning {
		free -= modelMemory
	}
	return free * 3 / 4
}

// tableActions are what every step needs. A transaction is allowed by the actions inside it.
var tableActions = []string{"BatchGetItem", "Query", "PutItem", "DeleteItem", "BatchWriteItem", "ConditionCheckItem"}

// The shares come to seven, which leaves three of a new account's ten for api, schedule and train.
var steps = []step{
	{
		name:    "schedule",
		memory:  128,
		timeout: 50,
		sendsTo: []string{"poll", "classify", "deliver", "train"},
	},
	{
		name:    "poll",
		memory:  maxMemory,
		timeout: 120,
		batch:   1, // one message is already many feeds at once
		share:   2,
		sendsTo: []string{"poll", "classify", "train"}, // a feed reader's stars are ratings
		links:   true,
	},
	{
		name:    "classify",
		memory:  maxMemory,
		timeout: 120, // a batch encodes for at most 30 seconds
		batch:   2,   // the messages of one invocation share its processor time, which may be all that encoding has
		share:   2,
		table:   []string{"UpdateItem"},
		sendsTo: []string{"poll", "classify", "deliver", "train"},
		meaning: true,
	},
	{
		name:    "deliver",
		memory:  256,
		timeout: 55, // it must end before its lease on an outbox does
		batch:   10,
		share:   3,
		sendsTo: []string{"classify", "deliver"},
		secrets: []string{"smtp-url", "mail-from"},
		links:   true,
	},
	{
		name:    "train",
		memory:  maxMemory,
		timeout: 120, // a fit encodes for at most 80 seconds, and leaves the rest to the next
		batch:   1,   // in a FIFO batch, the messages behind a bad one would use up their attempts with it
		fifo:    true,
		table:   []string{"UpdateItem", "Scan"}, // it scans to erase a deleted team
		sendsTo: []string{"poll", "classify", "deliver", "train"},
		meaning: true,
	},
	{
		name:    "api",
		memory:  maxMemory,
		timeout: 29, // an HTTP API waits for 30 seconds
		table:   []string{"UpdateItem", "Scan"},
		sendsTo: []string{"poll", "classify", "deliver", "train"},
		secrets: []string{"operator-token", "smtp-url", "mail-from", "oidc-client-secret"},
		links:   true,
	},
}

// workers are the steps that read a queue.
func workers() []step {
	return slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.batch == 0 })
}

// id is the step's name in the template.
func (s step) id() string { return strings.ToUpper(s.name[:1]) + s.name[1:] }
