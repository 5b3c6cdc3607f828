package main

import (
	"sync"
	"time"
)

// How long a function is taken to wait or to compute. None of this was measured on AWS.
const (
	tableWait  = 10 * time.Millisecond
	actionWait = time.Millisecond // more, for each action of a transaction
	queueWait  = 20 * time.Millisecond
	feedWait   = time.Second // for the slowest feed of a message
	chatWait   = 300 * time.Millisecond
	coldStart  = 300 * time.Millisecond
	// processLife is how many invocations a function's process serves, and so how long its caches last.
	processLife = 100
	// requestWork is the processor time that it takes to encode, sign and encrypt a request.
	requestWork = time.Millisecond
	// vectorWork is that of a sentence vector. It is three times what an AMD EPYC core takes for 64 tokens with
	// AVX2, which allows for a longer text on a slower Graviton2.
	vectorWork = 45 * time.Millisecond
	// coreMemory is the size in MB at which Lambda gives a function one whole core.
	coreMemory = 1769
)

// memoryMB is each function's size. make test-aws compares it with the template.
var memoryMB = map[string]float64{
	"schedule": 128, "poll": 512, "classify": 512, "deliver": 256, "train": 512, "api": 512,
}

var steps = []string{"schedule", "poll", "classify", "deliver", "train", "api"}

// usage is what one step has used.
type usage struct {
	invocations float64
	reads       float64
	writes      float64
	// assumed is the seconds billed for what the constants above describe.
	assumed float64
	// measured is the seconds of processor time that the simulation itself took.
	measured float64
}

// plus returns u with a multiple of other added.
func (u usage) plus(other usage, times float64) usage {
	u.invocations += times * other.invocations
	u.reads += times * other.reads
	u.writes += times * other.writes
	u.assumed += times * other.assumed
	u.measured += times * other.measured
	return u
}

// beyond returns what u uses more than base. Two runs can differ a little either way, so it stops at zero.
func (u usage) beyond(base usage) usage {
	return usage{
		invocations: max(0, u.invocations-base.invocations),
		reads:       max(0, u.reads-base.reads),
		writes:      max(0, u.writes-base.writes),
		assumed:     max(0, u.assumed-base.assumed),
		measured:    max(0, u.measured-base.measured),
	}
}

// recordUsage is what one kind of record has used of the table.
type recordUsage struct{ reads, writes, storedBytes float64 }

// meter adds up what each step uses. One invocation runs at a time.
type meter struct {
	mu      sync.Mutex
	steps   map[string]*usage
	records map[string]recordUsage
	// counts has the pipeline's own figures, such as "decisions hold".
	counts    map[string]float64
	sentBytes float64
	logBytes  float64

	current invocation
}

// invocation is what the one under way has used so far.
type invocation struct {
	reads, writes float64
	wait, work    time.Duration
	fetched       bool
}

func (m *meter) reset() {
	*m = meter{steps: map[string]*usage{}, records: map[string]recordUsage{}, counts: map[string]float64{}}
	for _, name := range steps {
		m.steps[name] = &usage{}
	}
}

// invoke runs one invocation. Work takes longer in a function that has only a share of a core.
func (m *meter) invoke(step string, run func() error) error {
	m.current = invocation{wait: coldStart / processLife}
	began := processorTime()
	err := run()
	measured := processorTime() - began
	if m.current.fetched {
		m.current.wait += feedWait
	}
	*m.steps[step] = m.steps[step].plus(usage{
		invocations: 1,
		reads:       m.current.reads,
		writes:      m.current.writes,
		assumed:     m.current.wait.Seconds() + m.current.work.Seconds()*coreMemory/memoryMB[step],
		measured:    measured.Seconds(),
	}, 1)
	return err
}

// call counts requests that go out ten at a time. The caller holds the lock.
func (m *meter) call(requests int, wait time.Duration) {
	m.current.wait += time.Duration((requests+9)/10) * wait
	m.current.work += time.Duration(requests) * requestWork
}

// count is the pipeline's Count.
func (m *meter) count(what, outcome string, n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts[what] += float64(n)
	m.counts[what+" "+outcome] += float64(n)
}

// Write counts a line of the log.
func (m *meter) Write(line []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.logBytes += float64(len(line))
	return len(line), nil
}
