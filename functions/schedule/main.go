// Command schedule is the Lambda function that sends, each minute, the work that has fallen due.
package main

import "feedme/shared/host/onlambda"

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.TickHandler {
		steps := env.Pipeline(nil)
		return onlambda.Ticks(
			env.MigrateOnceDeployed(steps.Jobs.Store),
			steps.Schedule,
			onlambda.WatchDeadLetters(env.Log, env.Queues),
		)
	})
}
