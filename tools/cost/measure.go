package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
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
	// records is the table's part, by kind of record.
	records map[string]recordUsage
	// requests are those to each queue, other than the polls that find it empty.
	requests  map[queue.Name]float64
	counts    map[string]float64
	jobWrites float64
	sentBytes float64
	logBytes  float64
	// storedBytes is the table's size after a year.
	storedBytes float64
}

// measure simulates a team for whole days. A new team has little to train on, so it first lives through
// a warm-up in which each user rates every message.
func measure(ctx context.Context, t team, warmUp, length time.Duration) (monthly, error) {
	folder, err := os.MkdirTemp("", "feedme-cost")
	if err != nil {
		return monthly{}, err
	}
	defer os.RemoveAll(folder)
	s, err := newSimulation(folder)
	if err != nil {
		return monthly{}, err
	}
	defer s.table.Close()

	if err := s.enrol(ctx, t); err != nil {
		return monthly{}, fmt.Errorf("setting up: %w", err)
	}
	for range warmUp / day {
		if err := s.warmUpDay(ctx, t); err != nil {
			return monthly{}, fmt.Errorf("warming up: %w", err)
		}
	}
	return s.measureRun(ctx, t, length)
}

// warmUpDay has each user rate all of a quiet day's messages in one sitting, which then takes only one fit.
func (s *simulation) warmUpDay(ctx context.Context, t team) error {
	t.alerts = min(t.alerts, warmUpRatings)
	t.ratings = 0
	if err := s.run(ctx, t, day); err != nil {
		return err
	}
	for n := range t.users * warmUpRatings {
		if err := s.rate(ctx, n%t.users); err != nil {
			return err
		}
	}
	return s.workUntil(ctx, s.now)
}

func (s *simulation) measureRun(ctx context.Context, t team, length time.Duration) (monthly, error) {
	queuesBefore := s.queues.Usage()
	before, err := s.stored(ctx)
	if err != nil {
		return monthly{}, err
	}
	s.meter.reset()
	if err := s.run(ctx, t, length); err != nil {
		return monthly{}, err
	}
	after, err := s.stored(ctx)
	if err != nil {
		return monthly{}, err
	}

	scale := float64(month) / float64(length)
	use := s.meter.scaled(scale)
	for name, u := range s.queues.Usage() {
		use.requests[name] = float64(u.Requests-queuesBefore[name].Requests) * scale
	}
	// Each kind of record goes on growing as it did, until its first ones expire or the year is over.
	for name, kind := range after {
		stillGrowing := max(0, min(cmp.Or(kind.life, year), year)-length)
		growth := max(0, kind.bytes-before[name].bytes)
		record := use.records[name]
		record.storedBytes = kind.bytes + growth*float64(stillGrowing)/float64(length)
		use.records[name] = record
		use.storedBytes += record.storedBytes
	}
	return use, nil
}

// scaled returns the meter's readings, multiplied.
func (m *meter) scaled(scale float64) monthly {
	use := monthly{
		steps:     map[string]usage{},
		records:   map[string]recordUsage{},
		requests:  map[queue.Name]float64{},
		counts:    map[string]float64{},
		jobWrites: m.records["jobs"].writes * scale,
		sentBytes: m.sentBytes * scale,
		logBytes:  m.logBytes * scale,
	}
	for name, u := range m.steps {
		use.steps[name] = usage{}.plus(*u, scale)
	}
	for name, r := range m.records {
		use.records[name] = recordUsage{reads: r.reads * scale, writes: r.writes * scale}
	}
	for name, n := range m.counts {
		use.counts[name] = n * scale
	}
	return use
}

// storedKind is the size of one kind of record, and how long the kind is kept, where zero is for ever.
type storedKind struct {
	bytes float64
	life  time.Duration
}

func (s *simulation) stored(ctx context.Context) (map[string]storedKind, error) {
	kinds := map[string]storedKind{}
	var after table.Key
	for {
		items, next, err := s.table.Scan(ctx, after, 1000)
		if err != nil {
			return nil, fmt.Errorf("measuring the table: %w", err)
		}
		for _, item := range items {
			kind := kinds[kindOf(item.Partition)]
			kind.bytes += float64(item.Size() + itemOverhead)
			if !item.Expires.IsZero() {
				kind.life = max(kind.life, item.Expires.Sub(s.now))
			}
			kinds[kindOf(item.Partition)] = kind
		}
		if next == (table.Key{}) {
			return kinds, nil
		}
		after = next
	}
}

// times returns the use of n such teams in one stack, given that of an idle one. They share its schedule.
func (use monthly) times(n float64, idle monthly) monthly {
	all := monthly{
		steps:       map[string]usage{},
		requests:    map[queue.Name]float64{},
		jobWrites:   n * use.jobWrites,
		sentBytes:   n * use.sentBytes,
		logBytes:    n * use.logBytes,
		storedBytes: n * use.storedBytes,
	}
	for name, u := range use.steps {
		own := u.beyond(idle.steps[name])
		all.steps[name] = idle.steps[name].plus(own, n)
	}
	for name, requests := range use.requests {
		all.requests[name] = n * requests
	}
	return all
}

func (use monthly) total() (sum usage) {
	for _, u := range use.steps {
		sum = sum.plus(u, 1)
	}
	return sum
}
