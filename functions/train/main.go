// Command train is the Lambda function that applies queued ratings and fits the models.
package main

import (
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.BatchHandler {
		return onlambda.Worker(env.Pipeline(nil), env.Log, queue.Train)
	})
}
