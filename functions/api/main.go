// Command api is the Lambda function that serves the HTTP API and the pages.
package main

import (
	"time"

	"feedme/shared/host"
	"feedme/shared/host/onlambda"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.RequestHandler {
		needed := []string{onlambda.OperatorToken, onlambda.SMTPURL, onlambda.MailFrom}
		return onlambda.WithSecrets(env, needed, func(secrets onlambda.Secrets) onlambda.RequestHandler {
			app := host.New(host.Config{
				Table:          env.Table,
				Queues:         env.Queues,
				Now:            time.Now,
				Log:            env.Log,
				BaseURL:        env.BaseURL,
				AllowPrivate:   env.AllowPrivate,
				OperatorToken:  secrets[onlambda.OperatorToken],
				Mail:           secrets.Relay(),
				MaxAnswerBytes: onlambda.MaxAnswerBytes,
				Meaning:        onlambda.ModelOfTheWorkers{},
			})
			return onlambda.Requests(app.Handler)
		})
	})
}
