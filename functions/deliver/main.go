// Command deliver is the Lambda function that sends what is kept to its destination.
package main

import (
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.BatchHandler {
		needed := []string{onlambda.SMTPURL, onlambda.MailFrom}
		return onlambda.WithSecrets(env, needed, func(secrets onlambda.Secrets) onlambda.BatchHandler {
			return onlambda.Worker(env.Pipeline(secrets), env.Log, queue.Deliver)
		})
	})
}
