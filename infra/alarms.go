package main

import (
	cloudwatch "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/jsii-runtime-go"
)

// These are outbox.LogFailingForAnHour and onlambda.LogDeadLetters. make test-aws compares them.
const (
	failingForAnHour = "a destination has failed for an hour"
	deadLetters      = "a queue has dead letters"
)

// alarms watches four metrics. Each is billed, so each has to earn its place.
func (s stack) alarms(functions map[string]awslambda.Function, queues map[string]queuePair) {
	notify := awscloudwatchactions.NewSnsAction(s.alarmTopic())
	alarm := func(id, description string, metric cloudwatch.IMetric, threshold, periods int, ifMissing cloudwatch.TreatMissingData) {
		cloudwatch.NewAlarm(s.Stack, &id, &cloudwatch.AlarmProps{
			AlarmDescription: &description, Metric: metric, TreatMissingData: ifMissing,
			Threshold: jsii.Number(threshold), EvaluationPeriods: jsii.Number(periods),
			ComparisonOperator: cloudwatch.ComparisonOperator_GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
		}).AddAlarmAction(notify)
	}
	const fine, bad = cloudwatch.TreatMissingData_NOT_BREACHING, cloudwatch.TreatMissingData_BREACHING

	// Each good run reports zero errors, so this one metric shows both failing and not running.
	alarm("ScheduleStalled", "The schedule step has not succeeded for 15 minutes, so no feed is being polled.",
		functions["schedule"].MetricErrors(&cloudwatch.MetricOptions{Statistic: cloudwatch.Stats_MINIMUM()}), 1, 3, bad)

	alarm("DeliveryStalled", "A delivery has waited in its queue for 45 minutes. The deliver step is throttled or not running.",
		queues["deliver"].live.MetricApproximateAgeOfOldestMessage(nil), 45*60, 1, fine)

	// With no default value, such a metric exists, and is billed, only in the hours when it has a match.
	logged := func(id, function, message string) cloudwatch.IMetric {
		return functions[function].LogGroup().AddMetricFilter(&id, &awslogs.MetricFilterOptions{
			FilterPattern:   awslogs.FilterPattern_StringValue(new("$.msg"), new("="), &message),
			MetricNamespace: new("FeedMe/" + *s.StackName()), MetricName: &id,
		}).Metric(&cloudwatch.MetricOptions{Statistic: cloudwatch.Stats_SUM(), Period: seconds(60 * 60)})
	}
	alarm("DestinationFailing", "A destination has failed for an hour. The deliver function's log names it.",
		logged("FailingDestinations", "deliver", failingForAnHour), 1, 1, fine)

	alarm("DeadLetters", "Messages kept failing. Read the functions' logs, mend the cause, and re-send the dead letters.",
		logged("QueuesWithDeadLetters", "schedule", deadLetters), 1, 1, fine)
}

func (s stack) alarmTopic() awssns.Topic {
	topic := awssns.NewTopic(s.Stack, new("Alarms"), &awssns.TopicProps{EnforceSSL: new(true)})
	// Enforcing TLS replaces the default policy, under which alarms could publish.
	topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"),
		Resources:  &[]*string{topic.TopicArn()},
		Conditions: &map[string]any{"StringEquals": map[string]*string{"aws:SourceAccount": s.Account()}},
	}))
	email := s.option("AlarmEmail", `[^@\s]+@[^@\s]+`, "an e-mail address for alarms")
	onlyIf(s.condition("HasAlarmEmail", given(email)), awssns.NewSubscription(s.Stack, new("AlarmSubscription"), &awssns.SubscriptionProps{
		Topic: topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: email,
	}))
	s.output("AlarmTopic", topic.TopicArn(), "The SNS topic to which alarms go")
	return topic
}
