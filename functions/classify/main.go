// Command classify is the Lambda function that decides each alert for each subscriber.
package main

import (
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.BatchHandler {
		return onlambda.Worker(env.Pipeline(nil), env.Log, queue.Classify)
	})
}
