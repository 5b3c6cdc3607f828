// Command api is the Lambda function that serves the HTTP API and the pages.
package main

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"feedme/shared/host"
	"feedme/shared/host/onlambda"
	"feedme/shared/notify"
	"feedme/shared/sso"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.RequestHandler {
		company, err := sso.ReadSettings(os.Getenv)
		if err != nil { // make deploy has checked them, so someone has edited the function since
			env.Log.Error("the function cannot start", "error", err)
			os.Exit(1)
		}
		build := func(secrets onlambda.Secrets) onlambda.RequestHandler { return newHandler(env, company, secrets) }
		needed := []string{onlambda.OperatorToken, onlambda.SMTPURL, onlambda.MailFrom, onlambda.OIDCClientSecret}
		withSecrets := onlambda.WithSecrets(env, needed, build)
		withoutSecrets := sync.OnceValue(func() onlambda.RequestHandler { return build(nil) })

		return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error) {
			// Slack waits three seconds, and Parameter Store may take all of them. A press needs nothing from there.
			if event.RawPath == notify.SlackActionsPath {
				return withoutSecrets()(ctx, event)
			}
			return withSecrets(ctx, event)
		}
	})
}

func newHandler(env onlambda.Env, company sso.Settings, secrets onlambda.Secrets) onlambda.RequestHandler {
	company.ClientSecret = secrets[onlambda.OIDCClientSecret]
	app := host.New(host.Config{
		Table:          env.Table,
		Queues:         env.Queues,
		Now:            time.Now,
		Log:            env.Log,
		BaseURL:        env.BaseURL,
		AllowPrivate:   env.AllowPrivate,
		OperatorToken:  secrets[onlambda.OperatorToken],
		SSO:            company,
		Mail:           secrets.Relay(),
		MaxAnswerBytes: onlambda.MaxAnswerBytes,
		Meaning:        onlambda.ModelOfTheWorkers{},
	})
	return onlambda.Requests(app.Handler)
}
