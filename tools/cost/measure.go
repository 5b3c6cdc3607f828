package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
)

const (
	// month is the one that AWS prices by.
	month = 730 * time.Hour
	year  = 365 * day
	// warmUpRatings is how many ratings each user gives in a day of the warm-up.
	warmUpRatings = domain.DefaultDailyCap
	// itemOverhead is what DynamoDB adds to each item's size when it bills storage.
	itemOverhead = 100
)

// monthly is what a deployment uses in a month.
type monthly struct {
	steps map[string]usage
	// requests are those to each queue, other than the polls that find it empty.
	requests                       map[queue.Name]float64
	counts                         map[string]float64
	jobWrites, sentBytes, logBytes float64
	// storedBytes is the table's size after a year.
	storedBytes float64
}

// measure simulates a team for whole days. A new team has little to train on, so it first lives through
// a warm-up in which each user rates every message.
func measure(ctx context.Context, t team, warmUp, length time.Duration) (use monthly, err error) {
	folder, err := os.MkdirTemp("", "feedme-cost")
	if err != nil {
		return use, err
	}
	defer os.RemoveAll(folder)
	s, err := newSimulation(folder)
	if err != nil {
		return use, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	eager := t
	eager.alerts, eager.ratings = min(t.alerts, warmUpRatings), warmUpRatings
	if err := s.enrol(ctx, t); err != nil {
		return use, err
	}
	if err := s.run(ctx, eager, warmUp); err != nil {
		return use, err
	}
	queuesBefore := s.queues.Usage()
	before, err := s.stored(ctx)
	if err != nil {
		return use, err
	}
	s.meter.reset()
	clear(s.counts)
	if err := s.run(ctx, t, length); err != nil {
		return use, err
	}
	after, err := s.stored(ctx)

	m, scale := s.meter, float64(month)/float64(length)
	use = monthly{
		steps: map[string]usage{}, requests: map[queue.Name]float64{}, counts: map[string]float64{},
		jobWrites: m.jobWrites * scale, sentBytes: m.sentBytes * scale, logBytes: m.logBytes * scale,
	}
	for name, u := range m.steps {
		use.steps[name] = usage{u.invocations * scale, u.reads * scale, u.writes * scale, u.seconds * scale}
	}
	for name, u := range s.queues.Usage() {
		use.requests[name] = float64(u.Requests-queuesBefore[name].Requests) * scale
	}
	for name, n := range s.counts {
		use.counts[name] = n * scale
	}
	// Each kind of record goes on growing as it did, until its first ones expire or the year is over.
	for name, kind := range after {
		growing := min(cmp.Or(kind.life, year), year) - length
		use.storedBytes += kind.bytes + max(0, kind.bytes-before[name].bytes)*float64(max(0, growing))/float64(length)
	}
	return use, err
}

// records is the size of one kind of record, and how long the kind is kept, where zero is for ever.
type records struct {
	bytes float64
	life  time.Duration
}

func (s *simulation) stored(ctx context.Context) (map[string]records, error) {
	kinds := map[string]records{}
	for next := (table.Key{}); ; {
		items, last, err := s.table.Scan(ctx, next, 1000)
		for _, item := range items {
			name, life := strings.Split(item.Partition, "/")[1], time.Duration(0)
			if !item.Expires.IsZero() {
				life = item.Expires.Sub(s.now)
			}
			kinds[name] = records{kinds[name].bytes + float64(item.Size()+itemOverhead), max(kinds[name].life, life)}
		}
		if next = last; err != nil || next == (table.Key{}) {
			return kinds, err
		}
	}
}

// times returns the use of n such teams in one stack, given that of an idle one. They share its schedule.
func (use monthly) times(n float64, idle monthly) monthly {
	all := monthly{
		steps: map[string]usage{}, requests: map[queue.Name]float64{},
		jobWrites: n * use.jobWrites, sentBytes: n * use.sentBytes, logBytes: n * use.logBytes, storedBytes: n * use.storedBytes,
	}
	grow := func(one, none float64) float64 { return none + n*max(0, one-none) }
	for name, u := range use.steps {
		base := idle.steps[name]
		all.steps[name] = usage{grow(u.invocations, base.invocations), grow(u.reads, base.reads), grow(u.writes, base.writes), grow(u.seconds, base.seconds)}
	}
	for name, requests := range use.requests {
		all.requests[name] = n * requests
	}
	return all
}

func (use monthly) total() (sum usage) {
	for _, u := range use.steps {
		sum = usage{sum.invocations + u.invocations, sum.reads + u.reads, sum.writes + u.writes, sum.seconds + u.seconds}
	}
	return sum
}
