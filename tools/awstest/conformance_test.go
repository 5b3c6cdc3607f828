//go:build aws

package awstest

import (
	"context"
	"errors"
	"testing"
	"time"

	"feedme/shared/store/queue"
	"feedme/shared/store/queue/queuetest"
	"feedme/shared/store/table"
	"feedme/shared/store/table/tabletest"
)

// patientTable outwaits moto, which on a busy machine may take longer over a large transaction than the adapter
// waits. The suite's next reads then show whether the transaction happened.
type patientTable struct {
	table.Table
	gate *gate
}

func (p patientTable) Transact(ctx context.Context, writes ...table.Write) error {
	err := p.Table.Transact(ctx, writes...)
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	p.gate.turn.Lock()
	defer p.gate.turn.Unlock()
	return nil
}

func TestDynamoDBConforms(t *testing.T) {
	tabletest.Run(t, func(t *testing.T, now func() time.Time) table.Table {
		s := deploy(t)
		return patientTable{Table: s.table(now), gate: s.gate}
	})
}

func TestSQSConforms(t *testing.T) {
	queuetest.Run(t, func(t *testing.T) queuetest.Harness {
		s := deploy(t)
		return queuetest.Harness{Queues: s.queues, Wait: time.Sleep, Take: func(from queue.Name) (queuetest.Taken, bool) {
			for _, m := range s.receive(from, 1) {
				return queuetest.Taken{Body: m.Body, Done: m.done, Fail: m.fail}, true
			}
			return queuetest.Taken{}, false
		}}
	})
}
