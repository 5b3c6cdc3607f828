package main

import (
	"cmp"
	"slices"
	"time"

	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
)

// What the stack has, whatever its load. make test-aws compares the first with the template.
const (
	alarmMetrics = 2
	// pollers is how many long polls, of 20 seconds each, Lambda keeps open on a quiet queue.
	pollers = 2
	// codeBytes is one version of the six functions, zipped, in the CDK's bucket.
	codeBytes = 50e6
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

func bill(use monthly) (lines []line) {
	add := func(name string, quantity float64, unit string, price float64) {
		lines = append(lines, line{name, quantity, unit, price})
	}
	for _, step := range steps {
		add("DynamoDB writes, "+step, use.steps[step].writes/1e6, "million units", 0.625)
	}
	for _, step := range steps {
		add("DynamoDB reads, "+step, use.steps[step].reads/1e6, "million units", 0.125)
	}
	add("DynamoDB storage", use.storedBytes/gb, "GB", 0.25)
	add("DynamoDB point-in-time recovery", use.storedBytes/gb, "GB", 0.20)
	for _, step := range steps {
		add("Lambda time, "+step, use.steps[step].seconds*memoryMB[step]/1024/1e3, "thousand GB-s", 0.0133334)
	}
	add("Lambda requests", use.total().invocations/1e6, "million", 0.20)

	emptyPolls := pollers * float64(month/(20*time.Second)) / 1e6
	add("SQS requests", (use.requests[queue.Poll]+use.requests[queue.Classify]+use.requests[queue.Deliver])/1e6, "million", 0.40)
	add("SQS requests, FIFO", use.requests[queue.Train]/1e6, "million", 0.50)
	add("SQS counts of dead letters", float64(2*len(queue.Names))*float64(month/onlambda.WatchInterval)/1e6, "million", 0.425)
	add("SQS empty polls", 3*emptyPolls, "million", 0.40)
	add("SQS empty polls, FIFO", emptyPolls, "million", 0.50)

	api := use.steps["api"]
	add("HTTP API requests", api.invocations/1e6, "million", 1)
	add("Data sent out", use.sentBytes/gb, "GB", 0.09)
	add("CloudWatch logs, taken and kept", use.logBytes/gb, "GB", 0.53)
	add("CloudWatch alarms", alarmMetrics, "metrics", 0.10)
	// Each running process of the api function reads the token every 15 minutes.
	reads := min(api.invocations, float64(month/(15*time.Minute))*(1+api.seconds/month.Seconds()))
	add("Secrets Manager reads", reads/1e3, "thousand", 0.005)
	add("S3, the functions' code", codeBytes/gb, "GB", 0.023)
	return lines
}

func total(lines []line) (dollars float64) {
	for _, l := range lines {
		dollars += l.cost()
	}
	return dollars
}

// limit is a quota of AWS's or of the stack's, and the mean load on it.
type limit struct {
	name        string
	quota, load float64
	whoCanRaise string
}

// limits lists the quotas that a use meets, the nearest first.
func limits(use monthly) []limit {
	perSecond, sum := 1/month.Seconds(), use.total()
	all := []limit{
		{"Lambda concurrency of a new account", 10, sum.seconds * perSecond, "AWS raises it on request"},
		{"Lambda concurrency, by default", 1000, sum.seconds * perSecond, "AWS raises it on request"},
		{"HTTP API requests a second", 25, use.steps["api"].invocations * perSecond, "set in infra/frontdoor.go"},
		{"Write units a second, the partition of jobs", 1000, use.jobWrites * perSecond, "fixed"},
		{"Write units a second, the table", 40_000, sum.writes * perSecond, "AWS raises it on request"},
		{"Read units a second, the table", 40_000, sum.reads * perSecond, "AWS raises it on request"},
		{"FIFO calls a second, each action", 300, use.steps["train"].invocations * perSecond, "more in high-throughput mode"},
	}
	slices.SortFunc(all, func(a, b limit) int { return cmp.Compare(b.load/b.quota, a.load/a.quota) })
	return all
}
