package main

import "github.com/aws/aws-cdk-go/awscdk/v2"

// newStack names no resource itself, so that one account can hold several stacks.
func newStack(app awscdk.App, name string, built build) awscdk.Stack {
	stack := awscdk.NewStack(app, &name, &awscdk.StackProps{Description: new("FeedMe, an alert filter")})
	data := newTable(stack)
	door := newFrontDoor(stack)
	all := newFunctions(stack, built, data, door.baseURL)
	addQueues(stack, all)
	door.route(all["api"])
	addSingleSignOn(stack, all["api"])
	runEveryMinute(stack, all["schedule"])
	allowWatchingDeployment(stack, all["schedule"])
	addAlarms(stack, all)

	// The CDK makes each function depend on its role as well as refer to it.
	stack.AddMetadata(new("cfn-lint"), lintIgnoring("W3005"))
	awscdk.Validations_Of(stack).Acknowledge(&awscdk.Acknowledgment{
		Id:     new("CloudFormation-Validate::W1001"),
		Reason: new("Each such reference is inside an Fn::If on the same condition."),
	})
	return stack
}
