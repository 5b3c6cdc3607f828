package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
)

type object = map[string]any

func synthesize(t *testing.T) awscdk.Stack {
	code := build{folder: t.TempDir(), arch: "arm64"}
	folders := []string{"layer"}
	for _, step := range steps {
		folders = append(folders, filepath.Join(code.arch, step.name))
	}
	for _, folder := range folders {
		if err := os.MkdirAll(filepath.Join(code.folder, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	s := newStack(awscdk.NewApp(&awscdk.AppProps{Outdir: new(t.TempDir())}), "Test", code)
	awscdk.Aspects_Of(s).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
	return s
}

func TestStack(t *testing.T) {
	t.Cleanup(jsii.Close)
	s := synthesize(t)
	template := assertions.Template_FromStack(s, nil) // which also refuses a dependency cycle
	encoded, err := json.Marshal(template.ToJSON())
	if err != nil {
		t.Fatal(err)
	}
	check := func(name string, assert func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if failure := recover(); failure != nil { // how the CDK's assertions fail
					t.Error(failure)
				}
			}()
			assert(t)
		})
	}
	absent := assertions.Match_Absent()

	check("cdk-nag and the CDK have no findings", func(*testing.T) {
		assertions.Annotations_FromStack(s).HasNoError(new("*"), assertions.Match_AnyValue())
		assertions.Annotations_FromStack(s).HasNoWarning(new("*"), assertions.Match_AnyValue())
	})
	check("the data outlives the stack", func(*testing.T) {
		retained := object{"DeletionPolicy": "RetainExceptOnCreate", "UpdateReplacePolicy": "Retain"}
		template.AllResources(new("AWS::DynamoDB::Table"), retained)
		template.HasResourceProperties(new("AWS::DynamoDB::Table"), object{
			"BillingMode":                      "PAY_PER_REQUEST",
			"TimeToLiveSpecification":          object{"AttributeName": "x", "Enabled": true},
			"PointInTimeRecoverySpecification": object{"PointInTimeRecoveryEnabled": true},
		})
	})
	check("an upgrade does not replace the table", func(*testing.T) {
		template.TemplateMatches(object{"Resources": object{"TableCD117FA1": object{"Condition": "NeedsTable"}}})
	})
	check("on a new account the workers leave the API some concurrency", func(t *testing.T) {
		template.HasParameter(new("SmallQuota"), object{"Default": "true"})
		limits := regexp.MustCompile(`"HasSmallQuota",\{"MaximumConcurrency":(\d+)`).FindAllSubmatch(encoded, -1)
		total := 0
		for _, limit := range limits {
			n, _ := strconv.Atoi(string(limit[1]))
			total += n
		}
		if len(limits) != 3 || total > 7 {
			t.Errorf("%d queues are limited, to %d invocations in all", len(limits), total)
		}
	})
	check("six functions deploy on a new account", func(t *testing.T) {
		for id, function := range *template.FindResources(new("AWS::Lambda::Function"), nil) {
			if memory := (*function)["Properties"].(object)["MemorySize"].(float64); memory > 512 {
				t.Errorf("%s has %v MB", id, memory)
			}
		}
		template.ResourceCountIs(new("AWS::Lambda::Function"), jsii.Number(6))
		template.ResourceCountIs(new("AWS::IAM::Role"), jsii.Number(6))
		template.AllResourcesProperties(new("AWS::Lambda::Function"), object{
			"Runtime": "provided.al2023", "Architectures": []string{"arm64"}, "ReservedConcurrentExecutions": absent,
		})
		template.AllResourcesProperties(new("AWS::Logs::LogGroup"), object{"RetentionInDays": 30})
	})
	check("only classify and train have the sentence model", func(*testing.T) {
		layered := object{"Layers": assertions.Match_AnyValue()}
		template.ResourcePropertiesCountIs(new("AWS::Lambda::Function"), layered, jsii.Number(2))
	})
	check("one bad message fails alone", func(*testing.T) {
		template.ResourcePropertiesCountIs(new("AWS::Lambda::EventSourceMapping"), object{"FunctionResponseTypes": []string{"ReportBatchItemFailures"}}, jsii.Number(4))
		template.ResourcePropertiesCountIs(new("AWS::SQS::Queue"), object{"RedrivePolicy": object{"maxReceiveCount": 5}}, jsii.Number(4))
	})
	check("the schedule ticks and the API is throttled", func(*testing.T) {
		template.HasResourceProperties(new("AWS::Events::Rule"), object{"ScheduleExpression": "rate(1 minute)", "State": "ENABLED"})
		template.HasResourceProperties(new("AWS::ApiGatewayV2::Stage"), object{"DefaultRouteSettings": object{"ThrottlingRateLimit": 25}})
	})
	check("alarms can reach their topic", func(*testing.T) {
		template.ResourcePropertiesCountIs(new("AWS::CloudWatch::Alarm"), object{"AlarmActions": assertions.Match_AnyValue()}, jsii.Number(2))
		template.HasResourceProperties(new("AWS::SNS::TopicPolicy"), object{"PolicyDocument": object{
			"Statement": assertions.Match_ArrayWith(&[]any{
				assertions.Match_ObjectLike(&object{"Effect": "Allow", "Principal": object{"Service": "cloudwatch.amazonaws.com"}}),
			}),
		}})
	})
	check("roles have no wildcards, and only api reads the token", func(t *testing.T) {
		template.AllResourcesProperties(new("AWS::IAM::Role"), object{"ManagedPolicyArns": absent})
		for id, policy := range *template.FindResources(new("AWS::IAM::Policy"), nil) {
			text, _ := json.Marshal(policy)
			privileged := strings.Contains(string(text), "operator-token")
			if strings.Contains(string(text), "*") || privileged != strings.HasPrefix(id, "Api") {
				t.Errorf("%s allows too much or too little: %s", id, text)
			}
		}
	})
	check("two stacks fit in one account, and neither shows a secret", func(t *testing.T) {
		fixed := regexp.MustCompile(`"(Table|Queue|Function|Role|LogGroup|Topic|Alarm)Name":"[^"]*"|"Export"|"SecretString"|resolve:secretsmanager`)
		if found := fixed.FindAllString(string(encoded), -1); found != nil {
			t.Errorf("the template has %q", found)
		}
	})
}
