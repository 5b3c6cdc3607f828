package dynamo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsretry "github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"feedme/shared/store/table"
)

const (
	maxAttempts = 6
	// firstPause doubles with each attempt, and is jittered. All of them together stay under a second.
	firstPause = 25 * time.Millisecond
	// attemptTimeout gives up on a connection that died in silence, as one may while a Lambda is frozen.
	attemptTimeout = 5 * time.Second
)

var errUnprocessed = fmt.Errorf("%w: DynamoDB left part of a batch unprocessed", table.ErrContended)

// retry repeats a request that was turned away or got no clear answer. The request is told whether an
// earlier attempt may have taken effect. If one may have, the result is never ErrContended, which
// promises that nothing was written.
func retry(ctx context.Context, request func(ctx context.Context, inDoubt bool) error) error {
	var doubt error
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := translate(request(limited, doubt != nil))
		cancel()
		switch {
		case err == nil:
			return nil
		case unanswered(err):
			doubt = err
		case !errors.Is(err, table.ErrContended):
			return err
		}
		if attempt == maxAttempts {
			return cmp.Or(doubt, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(firstPause << (attempt - 1))):
		}
	}
}

// call retries a request that is safe to repeat as it is.
func call[In, Out any](
	ctx context.Context, operation func(context.Context, In, ...func(*dynamodb.Options)) (Out, error), in In,
) (out Out, err error) {
	err = retry(ctx, func(ctx context.Context, _ bool) (err error) {
		out, err = operation(ctx, in)
		return err
	})
	return out, err
}

// drain sends a batch again, with backoff, until none of it is left. It gives up only when a whole
// round of attempts makes no progress.
func drain[T any](ctx context.Context, batch []T, send func(context.Context, []T) (left []T, err error)) error {
	for {
		before := len(batch)
		err := retry(ctx, func(ctx context.Context, _ bool) error {
			left, err := send(ctx, batch)
			if err != nil {
				return err
			}
			batch = left
			if len(left) > 0 {
				return errUnprocessed
			}
			return nil
		})
		if !errors.Is(err, table.ErrContended) || len(batch) == before {
			return err
		}
	}
}

// translate wraps the port's errors around DynamoDB's refusals.
func translate(err error) error {
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return err
	}
	codes := map[string]bool{refusal.ErrorCode(): true}
	message := refusal.ErrorMessage()
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for _, reason := range cancelled.CancellationReasons {
			codes[aws.ToString(reason.Code)] = true
			message += aws.ToString(reason.Message)
		}
	}
	_, throttled := awsretry.DefaultThrottleErrorCodes[refusal.ErrorCode()]
	switch {
	case codes["TransactionInProgressException"]: // our own earlier attempt, so its outcome is open
		return err
	case codes["ConditionalCheckFailedException"], codes["ConditionalCheckFailed"]:
		return table.ErrCondition
	case (codes["ValidationException"] || codes["ValidationError"]) && strings.Contains(message, "size"):
		return fmt.Errorf("%w: %s", table.ErrLimit, message)
	case throttled, codes["TransactionConflictException"], codes["TransactionConflict"],
		codes["ThrottlingError"], codes["ProvisionedThroughputExceeded"]:
		return fmt.Errorf("%w: %s: %s", table.ErrContended, refusal.ErrorCode(), message)
	}
	return err
}

// unanswered reports a server's fault, a timeout or a broken connection.
func unanswered(err error) bool {
	_, cutShort := errors.AsType[*smithy.DeserializationError](err)
	return cutShort || errors.Is(err, context.DeadlineExceeded) ||
		awsretry.IsErrorRetryables(awsretry.DefaultRetryables).IsErrorRetryable(err).Bool()
}
