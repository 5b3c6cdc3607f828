// Command api is the Lambda function that serves the HTTP API and the pages.
package main

import "feedme/shared/host/onlambda"

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.RequestHandler {
		needed := []string{onlambda.OperatorToken, onlambda.SMTPURL, onlambda.MailFrom}
		return onlambda.WithSecrets(env, needed, func(secrets onlambda.Secrets) onlambda.RequestHandler {
			return onlambda.Requests(env.App(secrets).Handler)
		})
	})
}
