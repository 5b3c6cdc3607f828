// Command operator does for the Makefile what CloudFormation cannot, with the caller's AWS credentials.
//
//	operator prepare STACK          store the secrets, and print the options that cdk deploy needs
//	operator welcome STACK FEEDME   wait for any migration, and say how to get in; FEEDME is the command line
//	operator env STACK              print the shell commands that point the command line at the stack
//	operator retained STACK         name what deleting the stack leaves behind
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/smithy-go"
)

var errUsage = errors.New("usage: operator prepare STACK | welcome STACK FEEDME | env STACK | retained STACK")

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errUsage
	}
	s, err := describe(ctx, args[1])
	if err != nil {
		return err
	}
	switch command := args[0]; {
	case command == "prepare":
		return s.prepare(ctx)
	case command == "welcome" && len(args) == 3:
		return s.welcome(ctx, args[2])
	case command == "env":
		return s.printEnv(ctx)
	case command == "retained":
		s.printRetained()
		return nil
	default:
		return errUsage
	}
}

type stack struct {
	name   string
	config aws.Config
	// outputs is empty until the stack has been deployed.
	outputs map[string]string
}

func describe(ctx context.Context, name string) (stack, error) {
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return stack{}, fmt.Errorf("reading your AWS settings: %w", err)
	}
	if settings.Region == "" {
		return stack{}, errors.New("no region is set; set AWS_REGION, or a region in your AWS profile")
	}
	s := stack{name: name, config: settings, outputs: map[string]string{}}
	request := &cloudformation.DescribeStacksInput{StackName: &name}
	reply, err := cloudformation.NewFromConfig(settings).DescribeStacks(ctx, request)
	if isNoSuchStack(err) {
		return s, nil
	}
	if err != nil {
		return s, fmt.Errorf("cannot read the stack %s in %s (check your credentials): %w", name, settings.Region, err)
	}
	for _, found := range reply.Stacks {
		for _, output := range found.Outputs {
			s.outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
		}
	}
	return s, nil
}

// isNoSuchStack reads the message, as CloudFormation has no code for this.
func isNoSuchStack(err error) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), "does not exist")
}

// secrets is the stack's folder in Parameter Store. infra/functions.go names it too.
func (s stack) secrets() string { return "/feedme/" + s.name }
