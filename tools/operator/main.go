// Command operator reads a deployed stack for the Makefile, with the caller's AWS credentials.
//
//	operator welcome STACK FEEDME   say how to get in; FEEDME is the path of the command line
//	operator env STACK              print the shell command that points the command line at the stack
//	operator retained STACK         name what deleting the stack leaves behind
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	var do func(stack, context.Context) error
	switch {
	case len(args) == 3 && args[0] == "welcome":
		do = func(s stack, ctx context.Context) error { return s.welcome(ctx, args[2]) }
	case len(args) == 2 && args[0] == "env":
		do = stack.env
	case len(args) == 2 && args[0] == "retained":
		do = stack.retained
	default:
		return errors.New("usage: operator welcome STACK FEEDME | env STACK | retained STACK")
	}
	s, err := describe(ctx, args[1])
	if err != nil {
		return err
	}
	return do(s, ctx)
}

type stack struct {
	name    string
	config  aws.Config
	outputs map[string]string
}

func describe(ctx context.Context, name string) (s stack, err error) {
	s = stack{name: name, outputs: map[string]string{}}
	if s.config, err = config.LoadDefaultConfig(ctx); err != nil {
		return s, err
	}
	if s.config.Region == "" {
		return s, errors.New("no region is set; set AWS_REGION, or a region in your AWS profile")
	}
	out, err := cloudformation.NewFromConfig(s.config).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	if err != nil {
		return s, fmt.Errorf("cannot read the stack %s in %s (check STACK, the region and your credentials): %w", name, s.config.Region, err)
	}
	for _, found := range out.Stacks {
		for _, output := range found.Outputs {
			s.outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
		}
	}
	return s, nil
}

// variables point the command line at AWS's own address, which works before a domain's DNS does.
func (s stack) variables(ctx context.Context) ([]string, error) {
	if s.outputs["SecretArn"] == "" {
		return nil, fmt.Errorf("the stack %s has no outputs yet; run make deploy", s.name)
	}
	out, err := secretsmanager.NewFromConfig(s.config).GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: new(s.outputs["SecretArn"])})
	if err != nil {
		return nil, fmt.Errorf("cannot read the operator's token: %w", err)
	}
	return []string{"FEEDME_URL=" + s.outputs["Endpoint"], "FEEDME_OPERATOR_TOKEN=" + aws.ToString(out.SecretString)}, nil
}

func (s stack) env(ctx context.Context) error {
	variables, err := s.variables(ctx)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Printf("export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`)) // an operator may set any token
	}
	return err
}

func (s stack) welcome(ctx context.Context, feedme string) error {
	variables, err := s.variables(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("\nFeedMe is at %s\n", s.outputs["Url"])
	if target := s.outputs["DomainTarget"]; target != "" {
		fmt.Printf("That name needs a CNAME record that points at %s\n", target)
	}
	fmt.Printf("To use %s as the operator:  eval \"$(make -s token STACK=%s)\"\n\nSign in as admin:\n", feedme, s.name)
	link := exec.CommandContext(ctx, feedme, "signin-link", "admin")
	link.Env, link.Stdout, link.Stderr = append(os.Environ(), variables...), os.Stdout, os.Stderr
	if err := link.Run(); err != nil {
		return fmt.Errorf("the stack is deployed, but there is no link for admin (%w); as the operator, run: %s signin-link USER", err, feedme)
	}
	return nil
}

func (s stack) retained(context.Context) error {
	table, secret := s.outputs["TableName"], s.outputs["SecretArn"]
	if table == "" {
		return nil // its first deployment failed, which leaves nothing
	}
	fmt.Printf(`The table and the secret outlive the stack, and are billed until you delete them.
To use them again:
  make deploy STACK=%s TABLE=%s SECRET=%s
To delete them, and all of FeedMe's data:
  aws dynamodb delete-table --table-name %[2]s
  aws secretsmanager delete-secret --secret-id %[3]s
`, s.name, table, secret)
	return nil
}
