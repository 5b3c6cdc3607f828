package sqs

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"feedme/shared/store/queue"
)

// Depths implements queue.Queues.
func (q *Queues) Depths(ctx context.Context) ([]queue.Depth, error) {
	var depths []queue.Depth
	for _, name := range queue.Names {
		depth, err := q.depth(ctx, q.urls[name].Live)
		if err != nil {
			return nil, err
		}
		dead, err := q.depth(ctx, q.urls[name].Dead)
		if err != nil {
			return nil, err
		}
		depth.Queue = name
		depth.Dead = dead.Waiting + dead.Running
		depths = append(depths, depth)
	}
	return depths, nil
}

func (q *Queues) depth(ctx context.Context, url string) (queue.Depth, error) {
	const (
		visible = types.QueueAttributeNameApproximateNumberOfMessages
		delayed = types.QueueAttributeNameApproximateNumberOfMessagesDelayed
		running = types.QueueAttributeNameApproximateNumberOfMessagesNotVisible
	)
	out, err := q.client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: &url, AttributeNames: []types.QueueAttributeName{visible, delayed, running},
	})
	if err != nil {
		return queue.Depth{}, fmt.Errorf("sqs: count the messages of %s: %w", url, err)
	}
	count := func(name types.QueueAttributeName) int {
		n, _ := strconv.Atoi(out.Attributes[string(name)])
		return n
	}
	return queue.Depth{Waiting: count(visible) + count(delayed), Running: count(running)}, nil
}

// DeadLetters implements queue.Queues. SQS cannot peek, so the letters are received and then released.
// Of one group on Train it shows at most ten.
func (q *Queues) DeadLetters(ctx context.Context, of queue.Name, limit int) (letters []queue.DeadLetter, err error) {
	if err := queue.Check(of); err != nil {
		return nil, err
	}
	var held []types.Message
	defer func() { err = errors.Join(err, q.release(ctx, of, held)) }()
	for len(letters) < limit {
		batch, err := q.receiveDead(ctx, of, min(limit-len(letters), maxBatch))
		if err != nil || len(batch) == 0 {
			return letters, err
		}
		held = append(held, batch...)
		for _, m := range batch {
			letters = append(letters, letterOf(m))
		}
	}
	return letters, nil
}

func letterOf(m types.Message) queue.DeadLetter {
	sent, _ := strconv.ParseInt(m.Attributes[string(types.MessageSystemAttributeNameSentTimestamp)], 10, 64)
	return queue.DeadLetter{ID: aws.ToString(m.MessageId), Body: aws.ToString(m.Body), Sent: time.UnixMilli(sent).UTC()}
}

// Resend implements queue.Queues. A letter is deleted only after it has been sent again, so one that
// is cut short is safe to repeat.
func (q *Queues) Resend(ctx context.Context, to queue.Name) (moved int, err error) {
	if err := queue.Check(to); err != nil {
		return 0, err
	}
	for {
		batch, err := q.receiveDead(ctx, to, maxBatch)
		if err != nil || len(batch) == 0 {
			return moved, err
		}
		var messages []queue.Message
		for _, m := range batch {
			group := m.Attributes[string(types.MessageSystemAttributeNameMessageGroupId)]
			messages = append(messages, queue.Message{Body: []byte(aws.ToString(m.Body)), Group: group})
		}
		if err := q.Send(ctx, to, messages...); err != nil {
			return moved, err
		}
		moved += len(batch)
		if err := q.deleteDead(ctx, to, batch); err != nil {
			return moved, fmt.Errorf("sqs: delete re-sent dead letters of %s: %w", to, err)
		}
	}
}

func (q *Queues) deleteDead(ctx context.Context, of queue.Name, letters []types.Message) error {
	in := &sqs.DeleteMessageBatchInput{QueueUrl: aws.String(q.urls[of].Dead)}
	for i, m := range letters {
		receipt := types.DeleteMessageBatchRequestEntry{Id: aws.String(strconv.Itoa(i)), ReceiptHandle: m.ReceiptHandle}
		in.Entries = append(in.Entries, receipt)
	}
	out, err := q.client.DeleteMessageBatch(ctx, in)
	if err != nil {
		return err
	}
	return failures(out.Failed)
}

func (q *Queues) receiveDead(ctx context.Context, of queue.Name, limit int) ([]types.Message, error) {
	out, err := q.client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl:            aws.String(q.urls[of].Dead),
		MaxNumberOfMessages: int32(limit),
		VisibilityTimeout:   30, // as long as an API request can last
		WaitTimeSeconds:     1,  // without a wait, SQS asks only some of its servers
		MessageSystemAttributeNames: []types.MessageSystemAttributeName{
			types.MessageSystemAttributeNameSentTimestamp, types.MessageSystemAttributeNameMessageGroupId,
		},
	})
	if err != nil {
		return nil, fmt.Errorf("sqs: read dead letters of %s: %w", of, err)
	}
	return out.Messages, nil
}

// release makes dead letters visible again. One that SQS fails to release comes back by itself.
func (q *Queues) release(ctx context.Context, of queue.Name, held []types.Message) error {
	for _, m := range held {
		_, err := q.client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{
			QueueUrl: aws.String(q.urls[of].Dead), ReceiptHandle: m.ReceiptHandle, VisibilityTimeout: 0,
		})
		if err != nil {
			return fmt.Errorf("sqs: release dead letters of %s: %w", of, err)
		}
	}
	return nil
}
