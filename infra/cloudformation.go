package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
)

// newOption declares a parameter that may be left empty.
func newOption(stack awscdk.Stack, name, pattern, description string) *string {
	return awscdk.NewCfnParameter(stack, &name, &awscdk.CfnParameterProps{
		Default:               "",
		Description:           &description,
		AllowedPattern:        new("(" + pattern + ")?"),
		ConstraintDescription: new("must be empty, or: " + description),
	}).ValueAsString()
}

func newCondition(stack awscdk.Stack, name string, holds awscdk.ICfnConditionExpression) awscdk.CfnCondition {
	return awscdk.NewCfnCondition(stack, &name, &awscdk.CfnConditionProps{Expression: holds})
}

func empty(value *string) awscdk.ICfnRuleConditionExpression {
	return awscdk.Fn_ConditionEquals(value, "")
}

func given(value *string) awscdk.ICfnRuleConditionExpression {
	return awscdk.Fn_ConditionNot(empty(value))
}

// either is yes where the condition holds at deployment, and otherwise no.
func either(condition awscdk.CfnCondition, yes, no *string) *string {
	return awscdk.Fn_ConditionIf(condition.LogicalId(), yes, no).ToString()
}

// resourceOf returns the CloudFormation resource under a construct.
func resourceOf(c constructs.Construct) awscdk.CfnResource {
	return c.Node().DefaultChild().(awscdk.CfnResource)
}

// onlyIf leaves a construct's resource out of the stack unless the condition holds.
func onlyIf(condition awscdk.CfnCondition, c constructs.Construct) {
	resourceOf(c).CfnOptions().SetCondition(condition)
}

func addOutput(stack awscdk.Stack, name string, value *string, description string) awscdk.CfnOutput {
	return awscdk.NewCfnOutput(stack, &name, &awscdk.CfnOutputProps{Value: value, Description: &description})
}

// waive accepts one of cdk-nag's findings on a construct.
func waive(c constructs.IConstruct, rule, reason string) {
	suppression := &cdknag.NagPackSuppression{Id: new("AwsSolutions-" + rule), Reason: &reason}
	cdknag.NagSuppressions_AddResourceSuppressions(c, &[]*cdknag.NagPackSuppression{suppression}, new(true))
}

// lintIgnoring is the metadata that has cfn-lint skip a check.
func lintIgnoring(check string) map[string]any {
	return map[string]any{"config": map[string]any{"ignore_checks": []string{check}}}
}

func seconds(n int) awscdk.Duration { return awscdk.Duration_Seconds(jsii.Number(n)) }

func days(n int) awscdk.Duration { return awscdk.Duration_Days(jsii.Number(n)) }
