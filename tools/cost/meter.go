package main

import (
	"context"
	"strings"
	"sync"
	"time"

	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

// How long a function is taken to wait. None of this was measured on AWS.
const (
	tableWait  = 10 * time.Millisecond
	actionWait = time.Millisecond // more, for each action of a transaction
	queueWait  = 20 * time.Millisecond
	feedWait   = time.Second // for the slowest feed of a message
	chatWait   = 300 * time.Millisecond
	// startWait is a cold start of 300 ms in each 100 invocations.
	startWait = 3 * time.Millisecond
	// requestWork is the processor time that it takes to encode, sign and encrypt a request.
	requestWork = time.Millisecond
	// coreMemory is the size in MB at which Lambda gives a function one whole core.
	coreMemory = 1769
)

// memoryMB is each function's size in MB. make test-aws compares it with the template.
var memoryMB = map[string]float64{"schedule": 128, "poll": 512, "classify": 1769, "deliver": 256, "train": 1769, "api": 512}

var steps = []string{"schedule", "poll", "classify", "deliver", "train", "api"}

// usage is what one step has used.
type usage struct {
	invocations, reads, writes float64
	seconds                    float64 // of billed duration
}

// meter adds up what each step uses. One invocation runs at a time.
type meter struct {
	mu    sync.Mutex
	steps map[string]*usage
	// jobWrites go to the one partition that all teams share.
	jobWrites, sentBytes, logBytes float64

	// The invocation under way.
	step       *usage
	wait, work time.Duration
	fetched    bool
}

func (m *meter) reset() {
	m.steps, m.jobWrites, m.sentBytes, m.logBytes = map[string]*usage{}, 0, 0, 0
	for _, name := range steps {
		m.steps[name] = &usage{}
	}
	m.step = &usage{}
}

// invoke runs one invocation. Its processor time is measured, and slowed to the function's share of a core.
func (m *meter) invoke(step string, run func() error) error {
	m.step, m.wait, m.work, m.fetched = m.steps[step], startWait, 0, false
	began := processorTime()
	err := run()
	if m.work += processorTime() - began; m.fetched {
		m.wait += feedWait
	}
	m.step.invocations++
	m.step.seconds += m.wait.Seconds() + m.work.Seconds()*coreMemory/memoryMB[step]
	m.step = &usage{}
	return err
}

// call counts requests that go out ten at a time. The caller holds the lock.
func (m *meter) call(requests int, wait time.Duration) {
	m.wait += time.Duration((requests+9)/10) * wait
	m.work += time.Duration(requests) * requestWork
}

// Write counts a line of the log.
func (m *meter) Write(line []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.logBytes += float64(len(line))
	return len(line), nil
}

// meteredTable gives each call's units to the step under way.
type meteredTable struct {
	*bolt.Table
	meter *meter
}

// begin returns the function that ends a call.
func (t meteredTable) begin(requests int, wait time.Duration, writes ...table.Write) func() {
	m := t.meter
	m.mu.Lock()
	before := t.Usage()
	return func() {
		defer m.mu.Unlock()
		after := t.Usage()
		m.step.reads += after.ReadUnits - before.ReadUnits
		m.step.writes += after.WriteUnits - before.WriteUnits
		m.call(requests, wait)
		for _, w := range writes {
			if strings.HasSuffix(w.Partition, "/jobs") {
				m.jobWrites += float64(min(2, len(writes))) // among other writes it is in a transaction
			}
		}
	}
}

func (t meteredTable) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	defer t.begin((len(keys)+99)/100, tableWait)()
	return t.Table.Get(ctx, c, keys...)
}

func (t meteredTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	defer t.begin(1, tableWait)()
	return t.Table.Query(ctx, r)
}

func (t meteredTable) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	defer t.begin(len(writes), tableWait, writes...)()
	return t.Table.Write(ctx, writes...)
}

func (t meteredTable) Transact(ctx context.Context, writes ...table.Write) error {
	defer t.begin(1, 2*tableWait+time.Duration(len(writes))*actionWait, writes...)()
	return t.Table.Transact(ctx, writes...)
}

// meteredQueues counts the time that sending takes. The adapter itself counts the requests.
type meteredQueues struct {
	queue.Queues
	meter *meter
}

func (q meteredQueues) Send(ctx context.Context, to queue.Name, messages ...queue.Message) error {
	q.meter.mu.Lock()
	q.meter.call((len(messages)+9)/10, queueWait)
	q.meter.mu.Unlock()
	return q.Queues.Send(ctx, to, messages...)
}
