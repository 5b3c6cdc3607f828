package dynamo

import (
	"context"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"feedme/shared/store/table"
)

const (
	maxBatchGet = 100
	// maxPage only keeps a limit within an int32. DynamoDB ends a page at 1 MB.
	maxPage = 1 << 20
)

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	if err := table.CheckKeys(keys...); err != nil {
		return nil, err
	}
	var distinct []attributes
	seen := make(map[table.Key]bool, len(keys))
	for _, k := range keys {
		if !seen[k] {
			seen[k] = true
			distinct = append(distinct, encodeKey(k))
		}
	}
	var mu sync.Mutex
	found := make(map[table.Key]table.Item, len(distinct))
	g, ctx := inParallel(ctx)
	for batch := range slices.Chunk(distinct, maxBatchGet) {
		g.Go(func() error {
			items, err := t.getBatch(ctx, c, batch)
			mu.Lock()
			defer mu.Unlock()
			for _, it := range items {
				found[it.Key] = it
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return found, nil
}

func (t *Table) getBatch(ctx context.Context, c table.Consistency, keys []attributes) ([]table.Item, error) {
	var found []attributes
	err := drain(ctx, keys, func(ctx context.Context, keys []attributes) ([]attributes, error) {
		wanted := types.KeysAndAttributes{Keys: keys, ConsistentRead: aws.Bool(bool(c))}
		out, err := t.client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{t.name: wanted},
		})
		if err != nil {
			return nil, err
		}
		found = append(found, out.Responses[t.name]...)
		return out.UnprocessedKeys[t.name].Keys, nil
	})
	if err != nil {
		return nil, err
	}
	return t.decodeLive(found)
}

// Query implements table.Table.
func (t *Table) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	if err := table.CheckRange(r); err != nil {
		return nil, err
	}
	from, to := bounds(r)
	if to != "" && from > to {
		return nil, nil
	}
	page := r.Limit
	if r.After != "" {
		page++ // for the item at After itself
	}
	in := &dynamodb.QueryInput{
		TableName:        &t.name,
		ConsistentRead:   aws.Bool(bool(r.Consistency)),
		ScanIndexForward: aws.Bool(!r.Reverse),
	}
	in.KeyConditionExpression, in.ExpressionAttributeValues = keyCondition(r.Partition, from, to)
	var items []table.Item
	// Pages grow, so that a long run of expired items takes few requests.
	for ; ; page = min(2*page, maxPage) {
		if r.Limit > 0 {
			in.Limit = aws.Int32(int32(min(page, maxPage)))
		}
		out, err := call(ctx, t.client.Query, in)
		if err != nil {
			return nil, err
		}
		live, err := t.decodeLive(out.Items)
		if err != nil {
			return nil, err
		}
		items = append(items, slices.DeleteFunc(live, func(it table.Item) bool { return it.Sort == r.After })...)
		if r.Limit > 0 && len(items) >= r.Limit {
			return items[:r.Limit], nil
		}
		in.ExclusiveStartKey = out.LastEvaluatedKey
		if len(in.ExclusiveStartKey) == 0 {
			return items, nil
		}
	}
}

// Scan implements table.Table.
func (t *Table) Scan(ctx context.Context, after table.Key, limit int) ([]table.Item, table.Key, error) {
	in := &dynamodb.ScanInput{
		TableName: &t.name, ConsistentRead: aws.Bool(true), Limit: aws.Int32(int32(min(max(1, limit), maxPage))),
	}
	if after != (table.Key{}) {
		in.ExclusiveStartKey = encodeKey(after)
	}
	out, err := call(ctx, t.client.Scan, in)
	if err != nil {
		return nil, table.Key{}, err
	}
	last, err := decode(out.LastEvaluatedKey)
	if err != nil {
		return nil, table.Key{}, err
	}
	items, err := t.decodeLive(out.Items)
	return items, last.Key, err
}

// bounds narrows a range's inclusive bounds by its After. As a start key, DynamoDB would refuse one that
// lies outside them.
func bounds(r table.Range) (from, to string) {
	switch {
	case r.After == "":
		return r.From, r.To
	case !r.Reverse:
		return max(r.From, r.After), r.To
	case r.To == "":
		return r.From, r.After
	default:
		return r.From, min(r.To, r.After)
	}
}
