// Package sqs is the queues on SQS. Receiving is left to Lambda.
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
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"feedme/shared/store/queue"
)

const (
	maxBatch    = 10
	maxAttempts = 5
	// attemptTimeout gives up on a connection that died in silence, as one may while a Lambda is frozen.
	attemptTimeout = 5 * time.Second
)

// URLs locate a queue and its dead letters. A function has only those that it may use.
type URLs struct{ Live, Dead string }

// Queues implements queue.Queues.
type Queues struct {
	client *sqs.Client
	urls   map[queue.Name]URLs
}

var _ queue.Queues = (*Queues)(nil)

// New returns the queues at those URLs. It makes no request.
func New(config aws.Config, urls map[queue.Name]URLs) *Queues {
	client := sqs.NewFromConfig(config, func(o *sqs.Options) {
		if standard, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
			o.HTTPClient = standard.WithTimeout(attemptTimeout)
		}
	})
	return &Queues{client, urls}
}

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
		entries[i] = entry{Id: aws.String(strconv.Itoa(i)), MessageBody: aws.String(queue.Escape(m.Body)), DelaySeconds: m.DelaySeconds()}
		if to == queue.Train {
			// A fresh id keeps equal messages, and lets SQS drop our own retries.
			entries[i].MessageGroupId, entries[i].MessageDeduplicationId = &m.Group, aws.String(rand.Text())
		}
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
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(10)
	for _, batch := range batches(entries) {
		g.Go(func() error { return q.sendBatch(ctx, to, batch) })
	}
	return g.Wait()
}

// batches keeps to SQS's limits: ten messages, which together are no larger than one may be.
func batches(entries []entry) (all [][]entry) {
	start, size := 0, 0
	for i, e := range entries {
		if size += len(*e.MessageBody); i-start == maxBatch || size > queue.MaxBodyBytes {
			all = append(all, entries[start:i])
			start, size = i, len(*e.MessageBody)
		}
	}
	return append(all, entries[start:])
}

// sendBatch repeats the entries that SQS reports as failed in a successful reply. The SDK retries the rest.
func (q *Queues) sendBatch(ctx context.Context, to queue.Name, batch []entry) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 50 * time.Millisecond
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		out, err := q.client.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: aws.String(q.urls[to].Live), Entries: batch})
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		batch = slices.DeleteFunc(batch, func(e entry) bool {
			return !slices.ContainsFunc(out.Failed, func(f types.BatchResultErrorEntry) bool { return aws.ToString(f.Id) == *e.Id })
		})
		return struct{}{}, failures(out.Failed)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(maxAttempts))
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
