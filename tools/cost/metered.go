package main

import (
	"context"
	"strings"
	"time"

	"feedme/shared/filter/meaning"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

// kindOf returns the kind of record that a partition holds, which follows its team.
func kindOf(partition string) string { return strings.Split(partition, "/")[1] }

// meteredTable gives each call's units to the invocation under way.
type meteredTable struct {
	*bolt.Table
	meter *meter
}

// begin returns the function that ends a call. Among kinds of record, its units are shared equally by key.
func (t meteredTable) begin(requests int, wait time.Duration, keys ...table.Key) (end func()) {
	m := t.meter
	m.mu.Lock()
	before := t.Usage()
	return func() {
		defer m.mu.Unlock()
		after := t.Usage()
		reads := after.ReadUnits - before.ReadUnits
		writes := after.WriteUnits - before.WriteUnits
		m.current.reads += reads
		m.current.writes += writes
		m.call(requests, wait)
		for _, key := range keys {
			kind := m.records[kindOf(key.Partition)]
			kind.reads += reads / float64(len(keys))
			kind.writes += writes / float64(len(keys))
			m.records[kindOf(key.Partition)] = kind
		}
	}
}

func keysOf(writes []table.Write) (keys []table.Key) {
	for _, w := range writes {
		keys = append(keys, w.Key)
	}
	return keys
}

func (t meteredTable) Get(
	ctx context.Context, c table.Consistency, keys ...table.Key,
) (map[table.Key]table.Item, error) {
	defer t.begin((len(keys)+99)/100, tableWait, keys...)()
	return t.Table.Get(ctx, c, keys...)
}

func (t meteredTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	defer t.begin(1, tableWait, table.Key{Partition: r.Partition})()
	return t.Table.Query(ctx, r)
}

func (t meteredTable) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	defer t.begin(len(writes), tableWait, keysOf(writes)...)()
	return t.Table.Write(ctx, writes...)
}

func (t meteredTable) Transact(ctx context.Context, writes ...table.Write) error {
	defer t.begin(1, 2*tableWait+time.Duration(len(writes))*actionWait, keysOf(writes)...)()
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

// meteredEncoder charges the sentence model's time for vectors that a stand-in makes. The simulation's
// words are invented, so the real model would neither understand them nor take its usual time.
type meteredEncoder struct {
	meaning.StandIn
	meter *meter
}

func (e meteredEncoder) Encode(ctx context.Context, texts []string) ([]meaning.Vector, error) {
	e.meter.mu.Lock()
	e.meter.current.work += time.Duration(len(texts)) * vectorWork
	e.meter.counts["vectors"] += float64(len(texts))
	e.meter.mu.Unlock()
	return e.StandIn.Encode(ctx, texts)
}
