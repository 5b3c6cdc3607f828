// Command poll is the Lambda function that fetches feeds.
package main

import (
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.BatchHandler {
		return onlambda.Worker(env.Pipeline(nil), env.Log, queue.Poll)
	})
}
