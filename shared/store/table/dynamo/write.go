package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"feedme/shared/store/table"
)

const maxBatchWrite = 25

var errInDoubt = errors.New("dynamo: a reply was lost and the item has changed since, " +
	"so the write may or may not have happened")

// Write implements table.Table. Writes without a condition travel in batches, and the others one by one.
func (t *Table) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	if err := table.CheckWrites(writes); err != nil {
		return nil, err
	}
	applied := make([]bool, len(writes))
	var plain []types.WriteRequest
	g, ctx := inParallel(ctx)
	for i, w := range writes {
		switch {
		case w.If != table.Always:
			g.Go(func() (err error) {
				applied[i], err = t.writeIf(ctx, w)
				return err
			})
		case w.Action == table.Put:
			applied[i] = true
			plain = append(plain, types.WriteRequest{PutRequest: &types.PutRequest{Item: encode(w.Item)}})
		default:
			applied[i] = true
			plain = append(plain, types.WriteRequest{DeleteRequest: &types.DeleteRequest{Key: encodeKey(w.Key)}})
		}
	}
	for batch := range slices.Chunk(plain, maxBatchWrite) {
		g.Go(func() error { return drain(ctx, batch, t.writeBatch) })
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return applied, nil
}

func (t *Table) writeBatch(ctx context.Context, batch []types.WriteRequest) (left []types.WriteRequest, err error) {
	out, err := t.client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{
		RequestItems: map[string][]types.WriteRequest{t.name: batch},
	})
	if err != nil {
		return nil, err
	}
	return out.UnprocessedItems[t.name], nil
}

// writeIf makes a conditional write, and reports whether its condition held.
func (t *Table) writeIf(ctx context.Context, w table.Write) (applied bool, err error) {
	now := t.now()
	err = retry(ctx, func(ctx context.Context, inDoubt bool) error {
		err := t.tryWriteIf(ctx, w, now, inDoubt)
		refusal, refused := errors.AsType[*types.ConditionalCheckFailedException](err)
		if !refused || !inDoubt {
			return err
		}
		// What spoiled the condition may be our own first attempt. Only its version can prove that.
		if stored, err := decode(refusal.Item); err == nil && w.Version != 0 && stored.Version == w.Version {
			return nil
		}
		return errInDoubt
	})
	if errors.Is(err, table.ErrCondition) {
		return false, nil
	}
	return err == nil, err
}

// tryWriteIf makes one attempt. If an earlier one is in doubt, a refusal is to show the item as it stands.
func (t *Table) tryWriteIf(ctx context.Context, w table.Write, now time.Time, inDoubt bool) error {
	guard, values := condition(w.If, now)
	if w.Action == table.Delete {
		_, err := t.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName:                 &t.name,
			Key:                       encodeKey(w.Key),
			ConditionExpression:       guard,
			ExpressionAttributeValues: values,
		})
		return err
	}
	in := &dynamodb.PutItemInput{
		TableName:                 &t.name,
		Item:                      encode(w.Item),
		ConditionExpression:       guard,
		ExpressionAttributeValues: values,
	}
	if inDoubt {
		in.ReturnValuesOnConditionCheckFailure = types.ReturnValuesOnConditionCheckFailureAllOld
	}
	_, err := t.client.PutItem(ctx, in)
	return err
}

// Transact implements table.Table.
func (t *Table) Transact(ctx context.Context, writes ...table.Write) error {
	if err := table.CheckTransaction(writes); err != nil || len(writes) == 0 {
		return err
	}
	// Every attempt is the same request under the same token, so DynamoDB applies it at most once.
	in := &dynamodb.TransactWriteItemsInput{ClientRequestToken: aws.String(rand.Text())}
	now := t.now()
	for _, w := range writes {
		in.TransactItems = append(in.TransactItems, t.action(w, now))
	}
	_, err := call(ctx, t.client.TransactWriteItems, in)
	return err
}

func (t *Table) action(w table.Write, now time.Time) (a types.TransactWriteItem) {
	guard, values := condition(w.If, now)
	switch w.Action {
	case table.Put:
		a.Put = &types.Put{
			TableName: &t.name, Item: encode(w.Item), ConditionExpression: guard, ExpressionAttributeValues: values,
		}
	case table.Delete:
		a.Delete = &types.Delete{
			TableName: &t.name, Key: encodeKey(w.Key), ConditionExpression: guard, ExpressionAttributeValues: values,
		}
	case table.Check:
		a.ConditionCheck = &types.ConditionCheck{
			TableName: &t.name, Key: encodeKey(w.Key), ConditionExpression: guard, ExpressionAttributeValues: values,
		}
	case table.Add:
		a.Update = addition(w.Item)
		a.Update.TableName = &t.name
	}
	return a
}
