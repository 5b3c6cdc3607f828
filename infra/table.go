package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
)

// table outlives the stack. It is either made here or adopted.
type table struct{ name, arn *string }

func newTable(stack awscdk.Stack) table {
	existing := newOption(stack, "ExistingTable", `[\w.-]{3,255}`, "the name of a retained or restored table to use")
	needed := newCondition(stack, "NeedsTable", empty(existing))
	made := awsdynamodb.NewTable(stack, new("Table"), &awsdynamodb.TableProps{
		PartitionKey:        &awsdynamodb.Attribute{Name: new("p"), Type: awsdynamodb.AttributeType_STRING},
		SortKey:             &awsdynamodb.Attribute{Name: new("s"), Type: awsdynamodb.AttributeType_STRING},
		TimeToLiveAttribute: new("x"),
		BillingMode:         awsdynamodb.BillingMode_PAY_PER_REQUEST,
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{
			PointInTimeRecoveryEnabled: new(true),
		},
		// Kept when the stack is deleted, but not when its first deployment fails.
		RemovalPolicy: awscdk.RemovalPolicy_RETAIN_ON_UPDATE_OR_DELETE,
	})
	onlyIf(needed, made)

	name := either(needed, made.TableName(), existing)
	addOutput(stack, "TableName", name, "The table, which is kept when the stack is deleted")
	arn := stack.FormatArn(&awscdk.ArnComponents{Service: new("dynamodb"), Resource: new("table"), ResourceName: name})
	return table{name: name, arn: arn}
}
