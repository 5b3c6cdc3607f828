// Package dynamo is the table on DynamoDB. The table's keys are the strings "p" and "s", and its
// time to live is "x".
//
// item.go spells items and expression.go conditions. Every request goes through retry.go, which repeats it
// and keeps apart "nothing was written" from "it may have been".
package dynamo

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"

	"feedme/shared/store/table"
)

// Table implements table.Table.
type Table struct {
	client *dynamodb.Client
	name   string
	now    func() time.Time
}

var _ table.Table = (*Table)(nil)

// New returns the table of that name. It makes no request.
func New(config aws.Config, name string, now func() time.Time) *Table {
	// The SDK would hide an attempt whose reply was lost, and it leaves conflicts alone. See retry.
	client := dynamodb.NewFromConfig(config, func(o *dynamodb.Options) { o.Retryer = aws.NopRetryer{} })
	return &Table{client: client, name: name, now: now}
}

// inParallel returns a group that runs as many requests at once as the SDK keeps connections.
func inParallel(ctx context.Context) (*errgroup.Group, context.Context) {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(10)
	return g, ctx
}
