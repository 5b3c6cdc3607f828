package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseventstargets"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/jsii-runtime-go"
)

// build is what make has put in a folder: ARCH/NAME/bootstrap for each function, and the sentence model
// in layer/meaning.
type build struct {
	folder string
	// arch is the GOARCH of the functions.
	arch string
}

// functions are the steps' functions, by name.
type functions map[string]awslambda.Function

// newFunctions makes each step's function, with what it needs but for the queues.
func newFunctions(stack awscdk.Stack, built build, data table, baseURL *string) functions {
	model := awslambda.NewLayerVersion(stack, new("SentenceModel"), &awslambda.LayerVersionProps{
		Description: new("FeedMe's sentence model, granite-embedding-97m-multilingual-r2"),
		Code:        awslambda.Code_FromAsset(new(filepath.Join(built.folder, "layer")), nil),
	})
	all := functions{}
	for _, step := range steps {
		f := newFunction(stack, step, built)
		all[step.name] = f

		f.AddEnvironment(new("FEEDME_TABLE"), data.name, nil)
		allow(f, data.arn, "dynamodb", slices.Concat(tableActions, step.table)...)
		allowSecrets(stack, f, step.secrets)
		if step.links {
			f.AddEnvironment(new("FEEDME_BASE_URL"), baseURL, nil)
		}
		if step.meaning {
			f.AddLayers(model)
			f.AddEnvironment(new("FEEDME_MEANING"), new("/opt/meaning"), nil) // Lambda unpacks layers in /opt
		}
	}
	return all
}

// newFunction reserves no concurrency, which a new account has too little of to allow.
func newFunction(stack awscdk.Stack, step step, built build) awslambda.Function {
	logs := awslogs.NewLogGroup(stack, new(step.id()+"Logs"), &awslogs.LogGroupProps{
		Retention:     awslogs.RetentionDays_ONE_MONTH,
		RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
	})
	role := awsiam.NewRole(stack, new(step.id()+"Role"), &awsiam.RoleProps{
		AssumedBy: awsiam.NewServicePrincipal(new("lambda.amazonaws.com"), nil),
	})
	props := &awslambda.FunctionProps{
		Description:   new("FeedMe's " + step.name + " step"),
		Runtime:       awslambda.Runtime_PROVIDED_AL2023(),
		Architecture:  awslambda.Architecture_ARM_64(),
		Handler:       new("bootstrap"),
		Code:          awslambda.Code_FromAsset(new(filepath.Join(built.folder, built.arch, step.name)), nil),
		MemorySize:    jsii.Number(step.memory),
		Timeout:       seconds(step.timeout),
		Environment:   &map[string]*string{"GOMEMLIMIT": new(fmt.Sprint(step.heapLimit(), "MiB"))},
		Role:          role,
		LogGroup:      logs,
		LoggingFormat: awslambda.LoggingFormat_JSON,
		// Lambda's own lines on each invocation would be most of the log bill.
		SystemLogLevelV2: awslambda.SystemLogLevel_WARN,
	}
	if built.arch == "amd64" {
		props.Architecture = awslambda.Architecture_X86_64()
	}
	if slices.Contains(step.sendsTo, step.name) {
		// The step bounds its own chains of messages. Lambda's guard counts across chains that met in
		// one batch, and would drop real work.
		props.RecursiveLoop = awslambda.RecursiveLoop_ALLOW
	}
	f := awslambda.NewFunction(stack, new(step.id()), props)
	resourceOf(f).OverrideLogicalId(&step.name) // a plain name for `sam local invoke`
	allow(f, logs.LogGroupArn(), "logs", "CreateLogStream", "PutLogEvents")
	return f
}

// allowSecrets lets a function read some of the stack's secrets. They are no part of the stack, as
// CloudFormation cannot make an encrypted parameter: make deploy stores them first.
func allowSecrets(stack awscdk.Stack, f awslambda.Function, secrets []string) {
	folder := "feedme/" + *stack.StackName()
	for _, secret := range secrets {
		arn := stack.FormatArn(&awscdk.ArnComponents{
			Service:      new("ssm"),
			Resource:     new("parameter"),
			ResourceName: new(folder + "/" + secret),
		})
		allow(f, arn, "ssm", "GetParameters")
		f.AddEnvironment(new("FEEDME_SECRETS"), new("/"+folder), nil)
	}
}

// allowWatchingDeployment lets a function ask whether the stack is still being deployed. A migration waits for that.
func allowWatchingDeployment(stack awscdk.Stack, f awslambda.Function) {
	allow(f, stack.StackId(), "cloudformation", "DescribeStacks")
	f.AddEnvironment(new("FEEDME_STACK"), stack.StackId(), nil)
}

// allow adds some of a service's actions, on one resource, to a function's role.
func allow(f awslambda.Function, arn *string, service string, actions ...string) {
	statement := awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Resources: &[]*string{arn}})
	for _, action := range actions {
		statement.AddActions(new(service + ":" + action))
	}
	f.AddToRolePolicy(statement)
}

// runEveryMinute uses a rule, which unlike EventBridge Scheduler is free and needs no role.
func runEveryMinute(stack awscdk.Stack, f awslambda.Function) {
	// The next tick makes up for one that failed.
	f.ConfigureAsyncInvoke(&awslambda.EventInvokeConfigOptions{RetryAttempts: jsii.Number(0), MaxEventAge: seconds(60)})
	awsevents.NewRule(stack, new("EveryMinute"), &awsevents.RuleProps{
		Schedule: awsevents.Schedule_Rate(seconds(60)),
		Targets:  &[]awsevents.IRuleTarget{awseventstargets.NewLambdaFunction(f, nil)},
	})
}
