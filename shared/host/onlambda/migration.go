package onlambda

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"feedme/shared/store"
)

// formerTimeout is the longest timeout that a released stack gives a function. An invocation of the old release
// may go on writing old records for this long after its function was replaced.
const formerTimeout = 2 * time.Minute

// MigrateOnceDeployed returns a step that begins the migration of an older table once CloudFormation has finished
// with the stack. Until then the deployment may still be rolled back, and the old release must find a table that it
// can read.
func (e Env) MigrateOnceDeployed(records *store.Store) func(context.Context) error {
	return func(ctx context.Context) error {
		migrated, err := records.Migrated(ctx)
		if err != nil || migrated {
			return err
		}
		deployed, err := e.isDeployed(ctx)
		if err != nil || !deployed {
			return err
		}
		return records.BeginMigration(ctx, time.Now().Add(formerTimeout))
	}
}

// isDeployed reports whether the functions that run now are there to stay.
func (e Env) isDeployed(ctx context.Context) (bool, error) {
	if e.Stack == "" { // a local run
		return true, nil
	}
	request := &cloudformation.DescribeStacksInput{StackName: &e.Stack}
	reply, err := cloudformation.NewFromConfig(e.AWS).DescribeStacks(ctx, request)
	if err != nil {
		return false, fmt.Errorf("asking whether the deployment has ended: %w", err)
	}
	if len(reply.Stacks) == 0 {
		return false, fmt.Errorf("CloudFormation does not know the stack %s", e.Stack)
	}
	status := string(reply.Stacks[0].StackStatus)
	if strings.HasSuffix(status, "_FAILED") { // an error, so that the alarm tells the operator
		return false, fmt.Errorf("alerts wait for a migration, which waits for a deployment that is %s; "+
			"finish the deployment or roll it back", status)
	}
	// After a rollback the old release runs, so this code sees UPDATE_ROLLBACK_COMPLETE only if it is the old release.
	return strings.HasSuffix(status, "_COMPLETE") || status == "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", nil
}
