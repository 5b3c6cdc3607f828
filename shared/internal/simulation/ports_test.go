package simulation

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
)

// gatedTable puts the scheduler in front of a table.
type gatedTable struct {
	table.Table
	w *world
}

func (t gatedTable) read(ctx context.Context, what string) error {
	if _, f := t.w.gate(ctx, false, what); f != "" {
		return errInjected
	}
	return nil
}

func (t gatedTable) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	if err := t.read(ctx, "get "+slices.MinFunc(keys, byKey).Partition); err != nil {
		return nil, err
	}
	return t.Table.Get(ctx, c, keys...)
}

func (t gatedTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	if err := t.read(ctx, "query "+r.Partition); err != nil {
		return nil, err
	}
	return t.Table.Query(ctx, r)
}

const scanned = 8

// Scan gives a few items at a time, with the partitions in an order of the seed's, as DynamoDB may.
func (t gatedTable) Scan(ctx context.Context, after table.Key, limit int) (items []table.Item, next table.Key, err error) {
	if ctx.Value(actorKey{}) == nil {
		return t.Table.Scan(ctx, after, limit)
	}
	if err := t.read(ctx, "scan"); err != nil {
		return nil, next, err
	}
	place := func(k table.Key) string { return t.w.rank(k.Partition) + k.Sort }
	items, _, err = t.Table.Scan(ctx, table.Key{}, math.MaxInt)
	items = slices.DeleteFunc(items, func(it table.Item) bool { return after != table.Key{} && place(it.Key) <= place(after) })
	slices.SortFunc(items, func(a, b table.Item) int { return strings.Compare(place(a.Key), place(b.Key)) })
	if len(items) > scanned {
		items, next = items[:scanned], items[scanned-1].Key
	}
	return items, next, err
}

func (w *world) rank(partition string) string {
	if w.ranks[partition] == "" {
		w.ranks[partition] = domain.HashID(16, fmt.Sprint(w.seed), partition)
	}
	return w.ranks[partition]
}

func byKey(a, b table.Key) int {
	return cmp.Or(strings.Compare(a.Partition, b.Partition), strings.Compare(a.Sort, b.Sort))
}

func inOrder(writes []table.Write) []table.Write {
	return slices.SortedFunc(slices.Values(writes), func(a, b table.Write) int { return byKey(a.Key, b.Key) })
}

func describe(writes []table.Write) string {
	first := inOrder(writes)[0]
	return fmt.Sprintf("%s %s and %d more", []string{"put", "add", "delete", "check"}[first.Action], first.Partition, len(writes)-1)
}

// some returns a seeded half of a batch.
func some[T any](w *world, batch []T) []T {
	return slices.DeleteFunc(slices.Clone(batch), func(T) bool { return w.random.IntN(2) == 0 })
}

func (t gatedTable) Write(ctx context.Context, writes ...table.Write) (applied []bool, err error) {
	_, f := t.w.gate(ctx, true, describe(writes))
	if f == failMidway {
		writes = some(t.w, inOrder(writes))
	}
	if f.takesEffect() {
		applied, err = t.Table.Write(ctx, writes...)
	}
	return applied, cmp.Or(tableError(f), err)
}

func (t gatedTable) Transact(ctx context.Context, writes ...table.Write) (err error) {
	_, f := t.w.gate(ctx, true, "transact "+describe(writes))
	if f.takesEffect() {
		err = t.Table.Transact(ctx, writes...)
	}
	return cmp.Or(tableError(f), err)
}

func tableError(f fault) error {
	switch f {
	case "":
		return nil
	case contend:
		return table.ErrContended
	}
	return errInjected
}

// message is on one of the simulated queues, which repeat, delay and reorder as SQS may.
type message struct {
	queue.Message
	to       queue.Name
	receives int
}

// Send implements queue.Sender.
func (w *world) Send(ctx context.Context, to queue.Name, messages ...queue.Message) error {
	if err := queue.Check(to, messages...); err != nil {
		return err
	}
	_, f := w.gate(ctx, true, fmt.Sprintf("send %d to %s", len(messages), to))
	// A step may list its messages in the order of a map, which no seed fixes.
	messages = slices.SortedStableFunc(slices.Values(messages), func(a, b queue.Message) int {
		if to == queue.Train {
			return 0
		}
		return bytes.Compare(a.Body, b.Body)
	})
	if f == lose {
		return nil
	}
	if f == failMidway {
		messages = some(w, messages)
	}
	if f.takesEffect() {
		for _, m := range messages {
			w.enqueue(&message{Message: m, to: to}, time.Duration(m.DelaySeconds())*time.Second)
		}
	}
	if f != "" {
		return errInjected
	}
	return nil
}

func (w *world) enqueue(m *message, delay time.Duration) {
	if m.to == queue.Train {
		w.fifo = append(w.fifo, m)
	}
	w.offer(m, delay)
	if w.armed && m.to != queue.Train && w.random.IntN(8) == 0 {
		w.offer(&message{Message: m.Message, to: m.to}, delay+time.Duration(w.random.IntN(3))*40*time.Second)
	}
}

// emptyQueues loses every message, as the end of a process does whose queues are in memory.
func (w *world) emptyQueues() {
	w.tasks = slices.DeleteFunc(w.tasks, func(t *task) bool { return t.message != nil })
	w.fifo = nil
	w.deadLetters = nil
}

// offer makes a message visible after a delay. The train queue has one group, as there is one team.
func (w *world) offer(m *message, delay time.Duration) {
	home := w.table
	inTurn := func() bool { return m.to != queue.Train || w.fifo[0] == m }
	w.tasks = append(w.tasks, &task{due: w.now().Add(delay), ready: inTurn, message: m, start: func() {
		m.receives++
		p := w.pipeline
		w.spawn(string(m.to), func(ctx context.Context) error { return p.Handle(ctx, m.to, m.Body) }, func(err error) {
			if w.table != home || w.pipeline != p {
				return // the deployment has moved or restarted, without its queues
			}
			if m.to == queue.Classify {
				w.watchDecisions()
			}
			unacknowledged := w.armed && w.random.IntN(12) == 0
			if (err != nil || unacknowledged) && m.receives < queue.MaxReceives {
				w.offer(m, []time.Duration{time.Second, 2 * time.Minute}[w.random.IntN(2)])
				return
			}
			if err != nil {
				w.deadLetters = append(w.deadLetters, m)
			}
			if m.to == queue.Train {
				w.fifo = w.fifo[1:]
			}
		})
	}})
}
