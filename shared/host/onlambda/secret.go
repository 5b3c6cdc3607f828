package onlambda

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path"
	"time"

	"feedme/shared/notify"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// The names of a stack's secrets, within its folder of Parameter Store.
const (
	OperatorToken = "operator-token"
	SMTPURL       = "smtp-url"
	MailFrom      = "mail-from"
	// OIDCClientSecret is that of the company's sign-in.
	OIDCClientSecret = "oidc-client-secret"
)

const (
	// SecretLifetime is how long a replaced secret may go on working.
	SecretLifetime = 15 * time.Minute
	secretTimeout  = 3 * time.Second
	// secretRetry is how soon a failed read is tried again.
	secretRetry = 10 * time.Second
)

// Secrets are values by name. One that was never stored is empty.
type Secrets map[string]string

// Relay returns the mail relay that the secrets name, if any.
func (s Secrets) Relay() notify.Relay { return notify.Relay{URL: s[SMTPURL], From: s[MailFrom]} }

// ReadSecrets reads secrets from a folder of Parameter Store.
func ReadSecrets(ctx context.Context, client *ssm.Client, folder string, names ...string) (Secrets, error) {
	request := &ssm.GetParametersInput{WithDecryption: aws.Bool(true)}
	for _, name := range names {
		request.Names = append(request.Names, path.Join(folder, name))
	}
	reply, err := client.GetParameters(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("reading the secrets in %s: %w", folder, err)
	}
	secrets := Secrets{}
	for _, parameter := range reply.Parameters {
		secrets[path.Base(aws.ToString(parameter.Name))] = aws.ToString(parameter.Value)
	}
	return secrets, nil
}

// Handler is the shape of a function's handler.
type Handler[Event, Answer any] = func(context.Context, Event) (Answer, error)

// WithSecrets serves the handler that build makes from the named secrets, and makes it anew as they age.
func WithSecrets[Event, Answer any](
	env Env, names []string, build func(Secrets) Handler[Event, Answer],
) Handler[Event, Answer] {
	client := ssm.NewFromConfig(env.AWS)
	read := func(ctx context.Context) (Secrets, error) {
		return ReadSecrets(ctx, client, os.Getenv("FEEDME_SECRETS"), names...)
	}
	return refreshing(env.Log, read, build)
}

// refreshing is not safe for concurrent use: Lambda gives a process one event at a time.
//
// While the secrets cannot be read, it goes on with the last ones, or with none. Most work needs no secret,
// and an alert must not wait for one.
func refreshing[Event, Answer any](
	log *slog.Logger, read func(context.Context) (Secrets, error), build func(Secrets) Handler[Event, Answer],
) Handler[Event, Answer] {
	var (
		handler Handler[Event, Answer]
		secrets Secrets
		expires time.Time
	)
	refresh := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, secretTimeout)
		defer cancel()
		expires = time.Now().Add(SecretLifetime)
		fresh, err := read(ctx)
		if err != nil {
			log.Error("the secrets cannot be read", "error", err)
			expires = time.Now().Add(secretRetry)
			fresh = secrets
		}
		if handler == nil || !maps.Equal(fresh, secrets) {
			secrets = fresh
			handler = build(secrets)
		}
	}
	return func(ctx context.Context, event Event) (Answer, error) {
		if time.Now().After(expires) {
			refresh(ctx)
		}
		return handler(ctx, event)
	}
}
