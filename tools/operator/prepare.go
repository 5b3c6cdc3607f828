package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"feedme/shared/domain"
	"feedme/shared/host/onlambda"
)

// smallQuota is the Lambda concurrency under which a flood of work could take all of it from the API.
const smallQuota = 100

// prepare comes before a deployment. Its notes go to standard error, as make reads its output.
func (s stack) prepare(ctx context.Context) error {
	if err := s.ensureOperatorToken(ctx); err != nil {
		return err
	}
	if err := s.storeMailRelay(ctx); err != nil {
		return err
	}
	if err := s.prepareSingleSignOn(ctx); err != nil {
		return err
	}
	fmt.Printf("--parameters SmallQuota=%t\n", s.hasSmallQuota(ctx))
	return nil
}

func note(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// ensureOperatorToken makes the token, unless there is one. Format 1 kept it in Secrets Manager, from where
// it is copied, so that an upgrade locks nobody out.
func (s stack) ensureOperatorToken(ctx context.Context) error {
	stored, err := s.operatorToken(ctx)
	if err != nil || stored != "" {
		return err
	}
	former := cmp.Or(os.Getenv("FEEDME_FORMER_SECRET"), s.outputs["SecretArn"])
	if former == "" {
		return s.storeSecret(ctx, onlambda.OperatorToken, "fm_operator_"+domain.RandomID(40))
	}
	request := &secretsmanager.GetSecretValueInput{SecretId: &former}
	reply, err := secretsmanager.NewFromConfig(s.config).GetSecretValue(ctx, request)
	if err != nil {
		return fmt.Errorf("reading the operator's token from %s: %w", former, err)
	}
	if err := s.storeSecret(ctx, onlambda.OperatorToken, aws.ToString(reply.SecretString)); err != nil {
		return err
	}
	note("The operator's token has been copied to Parameter Store, which is free. Once this deployment has\n"+
		"succeeded, stop paying for the old secret with:\n  aws secretsmanager delete-secret --secret-id %s", former)
	return nil
}

func (s stack) operatorToken(ctx context.Context) (string, error) {
	secrets, err := onlambda.ReadSecrets(ctx, ssm.NewFromConfig(s.config), s.secrets(), onlambda.OperatorToken)
	return secrets[onlambda.OperatorToken], err
}

// mailVariables are the settings of the mail relay, by the names of their secrets.
var mailVariables = map[string]string{onlambda.SMTPURL: "FEEDME_SMTP_URL", onlambda.MailFrom: "FEEDME_MAIL_FROM"}

// storeMailRelay stores the settings that are given, and keeps the other as it is.
func (s stack) storeMailRelay(ctx context.Context) error {
	given := onlambda.Secrets{}
	for name, variable := range mailVariables {
		if value, ok := os.LookupEnv(variable); ok {
			given[name] = value
		}
	}
	client := ssm.NewFromConfig(s.config)
	secrets, err := onlambda.ReadSecrets(ctx, client, s.secrets(), onlambda.SMTPURL, onlambda.MailFrom)
	if err != nil {
		return err
	}
	maps.Copy(secrets, given)
	if relay := secrets.Relay(); relay.URL != "" {
		if err := relay.Check(); err != nil {
			return err
		}
	}
	for name, value := range given {
		if err := s.storeSecret(ctx, name, value); err != nil {
			return err
		}
		note("The stack takes its %s from %s.", name, mailVariables[name])
	}
	return nil
}

// storeSecret sets a secret or, given an empty value, deletes it.
func (s stack) storeSecret(ctx context.Context, name, value string) (err error) {
	client := ssm.NewFromConfig(s.config)
	name = path.Join(s.secrets(), name)
	if value == "" {
		_, err = client.DeleteParameter(ctx, &ssm.DeleteParameterInput{Name: &name})
	} else {
		_, err = client.PutParameter(ctx, &ssm.PutParameterInput{
			Name:      &name,
			Value:     &value,
			Type:      types.ParameterTypeSecureString,
			Overwrite: aws.Bool(true),
		})
	}
	if _, absent := errors.AsType[*types.ParameterNotFound](err); err != nil && !absent {
		return fmt.Errorf("storing %s in Parameter Store: %w", name, err)
	}
	return nil
}

// hasSmallQuota looks up the account's Lambda concurrency, and warns if it is small. In doubt it is.
func (s stack) hasSmallQuota(ctx context.Context) bool {
	reply, err := lambda.NewFromConfig(s.config).GetAccountSettings(ctx, &lambda.GetAccountSettingsInput{})
	if err != nil {
		note("Warning: the account's Lambda concurrency cannot be read, so it is taken to be small: %v", err)
		return true
	}
	quota := reply.AccountLimit.ConcurrentExecutions
	if quota >= smallQuota {
		return false
	}
	note(`Warning: this account may run only %d Lambda functions at once in %s.
So that the API always has some, the stack limits its workers. Bursts then take longer, and the limits
add about $0.50 a month. Ask for 1,000 "Concurrent executions" in Service Quotas, and then deploy again.`,
		quota, s.config.Region)
	return true
}
