package sqs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"feedme/shared/store/queue"
)

const (
	maxBatch      = 10
	maxAttempts   = 5
	parallelSends = 10
)

type entry = types.SendMessageBatchRequestEntry

// Send implements queue.Sender.
func (q *Queues) Send(ctx context.Context, to queue.Name, messages ...queue.Message) error {
	if err := queue.Check(to, messages...); err != nil || len(messages) == 0 {
		return err
	}
	if q.urls[to].Live == "" {
		return fmt.Errorf("sqs: this function was given no URL for the %s queue", to)
	}
	entries := make([]entry, len(messages))
	for i, m := range messages {
		entries[i] = entryOf(to, m)
		entries[i].Id = aws.String(strconv.Itoa(i))
	}
	if to == queue.Train {
		// One at a time, or a message that failed in its batch would fall behind a later one.
		for single := range slices.Chunk(entries, 1) {
			if err := q.sendBatch(ctx, to, single); err != nil {
				return err
			}
		}
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelSends)
	for _, batch := range batches(entries) {
		group.Go(func() error { return q.sendBatch(ctx, to, batch) })
	}
	return group.Wait()
}

// entryOf spells a message for SQS. On a standard queue, a group id names a tenant of SQS's fair queues,
// which put the messages of quiet tenants first. A team's urgent work and its slow work are tenants apart,
// so that a flood of one kind does not delay the quicker kinds.
func entryOf(to queue.Name, m queue.Message) entry {
	e := entry{MessageBody: aws.String(queue.Escape(m.Body)), DelaySeconds: m.DelaySeconds()}
	switch {
	case to == queue.Train:
		e.MessageGroupId = aws.String(m.Group)
		// A fresh id keeps equal messages, and lets SQS drop our own retries.
		e.MessageDeduplicationId = aws.String(rand.Text())
	case m.Urgent:
		e.MessageGroupId = aws.String(m.Group + "/urgent")
	case m.Slow:
		e.MessageGroupId = aws.String(m.Group + "/slow")
	case m.Group != "":
		e.MessageGroupId = aws.String(m.Group)
	}
	return e
}

// batches keeps to SQS's limits: ten messages, which together are no larger than one may be.
func batches(entries []entry) (all [][]entry) {
	var batch []entry
	size := 0
	for _, e := range entries {
		if len(batch) == maxBatch || size+len(*e.MessageBody) > queue.MaxBodyBytes {
			all = append(all, batch)
			batch = nil
			size = 0
		}
		batch = append(batch, e)
		size += len(*e.MessageBody)
	}
	return append(all, batch)
}

// sendBatch repeats the entries that SQS reports as failed in a successful reply. The SDK retries the rest.
func (q *Queues) sendBatch(ctx context.Context, to queue.Name, batch []entry) error {
	attempt := func() (struct{}, error) {
		request := &sqs.SendMessageBatchInput{QueueUrl: aws.String(q.urls[to].Live), Entries: batch}
		reply, err := q.client.SendMessageBatch(ctx, request)
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		failed := map[string]bool{}
		for _, f := range reply.Failed {
			failed[aws.ToString(f.Id)] = true
		}
		batch = slices.DeleteFunc(batch, func(e entry) bool { return !failed[*e.Id] })
		return struct{}{}, failures(reply.Failed)
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 50 * time.Millisecond
	_, err := backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithMaxTries(maxAttempts))
	if err != nil {
		return fmt.Errorf("sqs: send to %s: %w", to, err)
	}
	return nil
}

func failures(failed []types.BatchResultErrorEntry) error {
	var errs []error
	for _, f := range failed {
		errs = append(errs, fmt.Errorf("%s: %s", aws.ToString(f.Code), aws.ToString(f.Message)))
	}
	return errors.Join(errs...)
}
