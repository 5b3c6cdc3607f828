package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	cloudwatch "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/jsii-runtime-go"
)

// troubles are the log messages that raise an alarm. make test-aws compares them with the code's.
//
// They are only what the operator can mend. An alarm sends mail when it is raised and not while it stays so, and
// therefore a user's broken webhook, which may last for days, would hide everything else. The user is told of that.
var troubles = []struct{ id, function, message string }{
	{"QueuesWithDeadLetters", "schedule", "a queue has dead letters"},
	{"OverdueWork", "schedule", "work is long overdue"},
}

// addAlarms makes two alarms, as each is billed: one for the trouble that the functions log, and one for
// the function that would log most of it.
func addAlarms(stack awscdk.Stack, all functions) {
	notify := awscloudwatchactions.NewSnsAction(newAlarmTopic(stack))

	// Each good run reports zero errors, so this one metric shows both failing and not running.
	errors := all["schedule"].MetricErrors(&cloudwatch.MetricOptions{Statistic: cloudwatch.Stats_MINIMUM()})
	cloudwatch.NewAlarm(stack, new("ScheduleStalled"), &cloudwatch.AlarmProps{
		AlarmDescription:  new("The schedule step has not succeeded for 15 minutes, so no feed is being polled."),
		Metric:            errors,
		Threshold:         jsii.Number(1),
		EvaluationPeriods: jsii.Number(3),
		TreatMissingData:  cloudwatch.TreatMissingData_BREACHING,
	}).AddAlarmAction(notify)

	cloudwatch.NewAlarm(stack, new("NeedsAttention"), &cloudwatch.AlarmProps{
		AlarmDescription:  new("A queue has dead letters, or work is long overdue. The schedule function's log says which."),
		Metric:            troubleMetric(stack, all),
		Threshold:         jsii.Number(1),
		EvaluationPeriods: jsii.Number(1),
		TreatMissingData:  cloudwatch.TreatMissingData_NOT_BREACHING,
	}).AddAlarmAction(notify)
}

// troubleMetric counts the troubles. Having no default value, it is billed only in the hours with a match.
func troubleMetric(stack awscdk.Stack, all functions) cloudwatch.IMetric {
	namespace := new("FeedMe/" + *stack.StackName())
	name := new("Troubles")
	for _, trouble := range troubles {
		all[trouble.function].LogGroup().AddMetricFilter(&trouble.id, &awslogs.MetricFilterOptions{
			FilterPattern:   awslogs.FilterPattern_StringValue(new("$.msg"), new("="), &trouble.message),
			MetricNamespace: namespace,
			MetricName:      name,
		})
	}
	return cloudwatch.NewMetric(&cloudwatch.MetricProps{
		Namespace:  namespace,
		MetricName: name,
		Statistic:  cloudwatch.Stats_SUM(),
		Period:     seconds(60 * 60),
	})
}

func newAlarmTopic(stack awscdk.Stack) awssns.Topic {
	topic := awssns.NewTopic(stack, new("Alarms"), &awssns.TopicProps{EnforceSSL: new(true)})
	// Enforcing TLS replaces the default policy, under which alarms could publish.
	topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"),
		Resources:  &[]*string{topic.TopicArn()},
		Conditions: &map[string]any{"StringEquals": map[string]*string{"aws:SourceAccount": stack.Account()}},
	}))
	addOutput(stack, "AlarmTopic", topic.TopicArn(), "The SNS topic to which alarms go")

	email := newOption(stack, "AlarmEmail", `[^@\s]+@[^@\s]+`, "an e-mail address for alarms")
	subscription := awssns.NewSubscription(stack, new("AlarmSubscription"), &awssns.SubscriptionProps{
		Topic:    topic,
		Protocol: awssns.SubscriptionProtocol_EMAIL,
		Endpoint: email,
	})
	onlyIf(newCondition(stack, "HasAlarmEmail", given(email)), subscription)
	return topic
}
