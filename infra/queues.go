package main

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/jsii-runtime-go"
)

// maxReceives is queue.MaxReceives. The conformance suite runs on these queues and so checks it.
const maxReceives = 5

type queuePair struct{ live, dead awssqs.Queue }

// addQueues makes the queues, and connects them to the functions that read, fill and watch them.
func addQueues(stack awscdk.Stack, all functions) {
	smallQuota := newSmallQuota(stack)
	queues := map[string]queuePair{}
	for _, step := range workers() {
		pair := newQueuePair(stack, step)
		queues[step.name] = pair
		feed(all[step.name], step, pair.live, smallQuota)

		for _, watcher := range []awslambda.Function{all["api"], all["schedule"]} {
			watcher.AddEnvironment(new(queueVariable(step.name)+"_DEAD"), pair.dead.QueueUrl(), nil)
			allow(watcher, pair.live.QueueArn(), "sqs", "GetQueueAttributes")
			allow(watcher, pair.dead.QueueArn(), "sqs", "GetQueueAttributes")
		}
		allow(all["api"], pair.dead.QueueArn(), "sqs", "ReceiveMessage", "ChangeMessageVisibility", "DeleteMessage")
	}
	for _, step := range steps {
		for _, to := range step.sendsTo {
			all[step.name].AddEnvironment(new(queueVariable(to)), queues[to].live.QueueUrl(), nil)
			allow(all[step.name], queues[to].live.QueueArn(), "sqs", "SendMessage")
		}
	}
}

func queueVariable(name string) string { return "FEEDME_QUEUE_" + strings.ToUpper(name) }

// newQueuePair makes a step's queue, and one for its dead letters.
func newQueuePair(stack awscdk.Stack, step step) queuePair {
	dead := awssqs.QueueProps{
		Encryption:      awssqs.QueueEncryption_SQS_MANAGED,
		EnforceSSL:      new(true),
		RetentionPeriod: days(14),
	}
	if step.fifo {
		dead.Fifo = new(true)
	}
	deadLetters := awssqs.NewQueue(stack, new(step.id()+"DeadLetters"), &dead)

	live := dead
	// A dead letter keeps its age, so it must be able to outlast its time here.
	live.RetentionPeriod = days(4)
	// Six timeouts, as AWS advises: Lambda holds a batch for a while when it is throttled.
	live.VisibilityTimeout = seconds(6 * step.timeout)
	live.DeadLetterQueue = &awssqs.DeadLetterQueue{Queue: deadLetters, MaxReceiveCount: jsii.Number(maxReceives)}
	return queuePair{live: awssqs.NewQueue(stack, new(step.id()+"Queue"), &live), dead: deadLetters}
}

// newSmallQuota declares whether a flood of work could take all of the account's Lambda concurrency from
// the API. Limits prevent that, but they are set only where needed: on a queue with a limit Lambda keeps
// five pollers, not two, and each is billed. make deploy looks the quota up.
func newSmallQuota(stack awscdk.Stack) awscdk.CfnCondition {
	setting := awscdk.NewCfnParameter(stack, new("SmallQuota"), &awscdk.CfnParameterProps{
		Description:   new("whether the account's Lambda concurrency is under 100, so that the workers need limits"),
		Default:       "true",
		AllowedValues: jsii.Strings("true", "false"),
	})
	return newCondition(stack, "HasSmallQuota", awscdk.Fn_ConditionEquals(setting.ValueAsString(), "true"))
}

// feed has Lambda pass a queue's messages to a function.
func feed(f awslambda.Function, step step, from awssqs.Queue, smallQuota awscdk.CfnCondition) {
	allow(f, from.QueueArn(), "sqs", "ReceiveMessage", "DeleteMessage", "ChangeMessageVisibility", "GetQueueAttributes")
	mapping := f.AddEventSourceMapping(new("Messages"), &awslambda.EventSourceMappingOptions{
		EventSourceArn:          from.QueueArn(),
		BatchSize:               jsii.Number(step.batch),
		ReportBatchItemFailures: new(true),
	})
	if step.share > 0 {
		limit := map[string]int{"MaximumConcurrency": step.share}
		scaling := awscdk.Fn_ConditionIf(smallQuota.LogicalId(), limit, awscdk.Aws_NO_VALUE())
		resourceOf(mapping).AddPropertyOverride(new("ScalingConfig"), scaling)
	}
}
