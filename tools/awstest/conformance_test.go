//go:build aws

package awstest

import (
	"testing"
	"time"

	"feedme/shared/store/queue"
	"feedme/shared/store/queue/queuetest"
	"feedme/shared/store/table"
	"feedme/shared/store/table/tabletest"
)

func TestDynamoDBConforms(t *testing.T) {
	tabletest.Run(t, func(t *testing.T, now func() time.Time) table.Table { return deploy(t).table(now) })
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
