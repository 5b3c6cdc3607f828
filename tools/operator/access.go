package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"feedme/shared/client"
)

// api returns the operator's client. It uses AWS's own address, which works before a domain's DNS does.
func (s stack) api(ctx context.Context) (client.Client, error) {
	token, err := s.operatorToken(ctx)
	if err != nil {
		return client.Client{}, err
	}
	if s.outputs["Endpoint"] == "" || token == "" {
		return client.Client{}, fmt.Errorf(
			"this version is not deployed as %s in %s; check STACK and the region, or run make deploy",
			s.name, s.config.Region)
	}
	return client.Client{BaseURL: s.outputs["Endpoint"], Token: token}, nil
}

// variables point the command line at the same deployment as a client.
func variables(api client.Client) []string {
	return []string{"FEEDME_URL=" + api.BaseURL, "FEEDME_OPERATOR_TOKEN=" + api.Token}
}

func (s stack) printEnv(ctx context.Context) error {
	api, err := s.api(ctx)
	if err != nil {
		return err
	}
	for _, variable := range variables(api) {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Printf("export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`)) // an operator may set any token
	}
	return nil
}

func (s stack) welcome(ctx context.Context, feedme string) error {
	api, err := s.api(ctx)
	if err != nil {
		return err
	}
	if err := awaitMigration(ctx, api, migrationCheckInterval, os.Stdout); err != nil {
		return err
	}
	fmt.Printf("\nFeedMe is at %s\n", s.outputs["Url"])
	if target := s.outputs["DomainTarget"]; target != "" {
		fmt.Printf("That name needs a CNAME record that points at %s\n", target)
	}
	fmt.Printf("To use %s as the operator:  eval \"$(make -s token STACK=%s)\"\n\n", feedme, s.name)
	fmt.Println("Sign in as admin:")
	link := exec.CommandContext(ctx, feedme, "signin-link", "admin")
	link.Env = append(os.Environ(), variables(api)...)
	link.Stdout = os.Stdout
	link.Stderr = os.Stderr
	if err := link.Run(); err != nil {
		return fmt.Errorf("the stack is deployed, but there is no link for admin (%w); "+
			"as the operator, run: %s signin-link USER", err, feedme)
	}
	return nil
}

func (s stack) printRetained() {
	table := s.outputs["TableName"]
	if table == "" {
		return // its first deployment failed, which leaves no table
	}
	fmt.Printf(`The table and the secrets outlive the stack, and the table is billed until you delete it.
To use them again:
  make deploy STACK=%[1]s TABLE=%[2]s
To delete them, and all of FeedMe's data:
  aws dynamodb delete-table --table-name %[2]s
  aws ssm delete-parameters --names %[3]s/operator-token %[3]s/smtp-url %[3]s/mail-from %[3]s/oidc-client-secret
`, s.name, table, s.secrets())
}
