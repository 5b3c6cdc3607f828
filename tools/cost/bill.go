package main

import (
	"cmp"
	"slices"
	"time"

	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

// What the stack has, whatever its load. make test-aws compares the alarms with the template.
const (
	alarmMetrics   = 2
	standardQueues = 3
	// Lambda starts with many long polls open on a queue, and keeps few while it is quiet and has no limit.
	manyPollers = 5
	fewPollers  = 2
	// pollsPerPoller is in millions a month. Each lasts 20 seconds.
	pollsPerPoller = float64(month/(20*time.Second)) / 1e6
	// codeBytes is one version of the six functions and the sentence model, zipped, in the CDK's bucket.
	codeBytes = 140e6
)

// The prices that more than one place needs: dollars for a million, or for a GB-month.
const (
	writePrice    = 0.625
	readPrice     = 0.125
	storagePrice  = 0.25
	recoveryPrice = 0.20
	sqsPrice      = 0.40
	fifoPrice     = 0.50
	mailPrice     = 100.0 // SES
)

const gb = 1 << 30

// line is one line of the bill, at the list price in dollars in us-east-1 with no free tier.
type line struct {
	name     string
	quantity float64
	unit     string
	price    float64
}

func (l line) cost() float64 { return l.quantity * l.price }

// computing is the one line that is measured, and so varies from run to run.
const computing = "Lambda time, computing"

func bill(use monthly) (lines []line) {
	add := func(name string, quantity float64, unit string, price float64) {
		lines = append(lines, line{name: name, quantity: quantity, unit: unit, price: price})
	}
	for _, step := range steps {
		add("DynamoDB writes, "+step, use.steps[step].writes/1e6, "million units", writePrice)
	}
	for _, step := range steps {
		add("DynamoDB reads, "+step, use.steps[step].reads/1e6, "million units", readPrice)
	}
	add("DynamoDB storage", use.storedBytes/gb, "GB", storagePrice)
	add("DynamoDB point-in-time recovery", use.storedBytes/gb, "GB", recoveryPrice)

	const lambdaPrice = 0.0133334
	for _, step := range steps {
		add("Lambda time, "+step, use.steps[step].assumed*memoryMB[step]/1024/1e3, "thousand GB-s", lambdaPrice)
	}
	add(computing, use.total().measured*coreMemory/1024/1e3, "thousand GB-s", lambdaPrice)
	add("Lambda requests", use.total().invocations/1e6, "million", 0.20)

	standard := use.requests[queue.Poll] + use.requests[queue.Classify] + use.requests[queue.Deliver]
	add("SQS requests, fair", standard/1e6, "million", sqsPrice+0.10)
	add("SQS requests, FIFO", use.requests[queue.Train]/1e6, "million", fifoPrice)
	counts := float64(2*len(queue.Names)) * float64(month/onlambda.WatchInterval)
	add("SQS counts of dead letters", counts/1e6, "million", 0.425)
	add("SQS empty polls", standardQueues*fewPollers*pollsPerPoller, "million", sqsPrice)
	add("SQS empty polls, FIFO", fewPollers*pollsPerPoller, "million", fifoPrice)

	add("HTTP API requests", use.steps["api"].invocations/1e6, "million", 1)
	add("Data sent out", use.sentBytes/gb, "GB", 0.09)
	add("CloudWatch logs, taken and kept", use.logBytes/gb, "GB", 0.53)
	add("CloudWatch alarms", alarmMetrics, "metrics", 0.10)
	add("KMS, to read the operator's token", secretReads(use.steps["api"])/1e3, "thousand", 0.003)
	add("S3, the functions' code", codeBytes/gb, "GB", 0.023)
	return lines
}

// secretReads counts one for each running process, each time that its secrets have aged.
func secretReads(u usage) float64 {
	processes := 1 + u.assumed/month.Seconds()
	return min(u.invocations, processes*float64(month/onlambda.SecretLifetime))
}

func total(lines []line) (dollars float64) {
	for _, l := range lines {
		dollars += l.cost()
	}
	return dollars
}

// totalCounted leaves out the line that depends on the machine.
func totalCounted(lines []line) float64 {
	return total(slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.name == computing }))
}

// limit is a quota of AWS's or of the stack's, and the mean load on it.
type limit struct {
	name        string
	quota, load float64
	remedy      string
}

// limits lists the quotas that a use meets, the nearest first.
func limits(use monthly) []limit {
	perSecond := 1 / month.Seconds()
	busy := func(step string) float64 {
		u := use.steps[step]
		return (u.assumed + u.measured*coreMemory/memoryMB[step]) * perSecond
	}
	var allBusy float64
	for _, step := range steps {
		allBusy += busy(step)
	}
	sum := use.total()
	const askAWS = "AWS raises it on request"
	all := []limit{
		{"Invocations of poll at once, on a new account", 2, busy("poll"), askAWS},
		{"Lambda concurrency, by default", 1000, allBusy, askAWS},
		{"HTTP API requests a second", 25, use.steps["api"].invocations * perSecond, "set in infra/frontdoor.go"},
		{"Write units a second, the partition of jobs", 1000, use.jobWrites * perSecond, "fixed"},
		{"Write units a second, the table", 40_000, sum.writes * perSecond, askAWS},
		{"Read units a second, the table", 40_000, sum.reads * perSecond, askAWS},
		{"FIFO calls a second, each action", 300, use.steps["train"].invocations * perSecond, "high-throughput mode"},
	}
	slices.SortFunc(all, func(a, b limit) int { return cmp.Compare(b.load/b.quota, a.load/a.quota) })
	return all
}
