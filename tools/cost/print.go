package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
)

func printAssumptions(t team, days int) {
	fmt.Printf(`The team    %d users follow %d feeds, polled every 15 minutes, with %d new alerts a day. Each user has one
            Slack destination, with a cap of %d messages a day and a digest for the rest.
`, t.users, t.feeds, t.alerts, t.dailyCap)
	fmt.Printf(`Each user   likes %d of %d topics, gives the opposite thumb %.0f%% of the time, and each day rates %d alerts by
            link and lists %d pages of history.
`, likedTopics, topics, 100*contrary, t.ratings, t.visits)
	fmt.Printf(
		"The feeds   list %d entries and answer 304 when unchanged. An alert has %d words of title and %d of summary.\n",
		feedLength, titleWords, summaryWords)
	fmt.Printf(`The run     is %d days, after a warm-up of %d ratings a user. Storage is projected to the end of the first year.
Counted     table units, stored bytes, queue requests, invocations (one a message), log bytes and processor time.
`, days, warmUpDays*warmUpRatings)
	fmt.Printf(`Assumed     waits of %v a table call, %v a queue call, %v a poll and %v a chat message; processor time of
            %v a request and %v a sentence vector; a cold start in %d invocations; %d idle pollers a queue.
            Prices are list prices in us-east-1, with no free tier.

`, tableWait, queueWait, feedWait, chatWait, requestWork, vectorWork, processLife, fewPollers)
}

func printCounts(count map[string]float64) {
	held := 100 * count["decisions hold"] / count["decisions"]
	fmt.Printf(
		"A month has %.0f polls, %.0f sentence vectors, %.0f decisions (%.0f%% held), %.0f deliveries and %.0f ratings.\n\n",
		count["polls"], count["vectors"], count["decisions"], held, count["deliveries sent"], count["ratings"])
}

// printTable aligns the tab-separated lines that fill writes.
func printTable(fill func(printf func(format string, args ...any))) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fill(func(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) })
	_ = w.Flush() // there is nowhere else to print
	fmt.Println()
}

func printBills(one, idle, many []line) {
	printTable(func(printf func(string, ...any)) {
		printf("DOLLARS A MONTH\tQUANTITY\t\tPRICE\tTHE TEAM\t    IDLE\t%d TEAMS", manyTeams)
		for i, l := range one {
			printf("%s\t%8.3f\t%s\t%.4f\t%8.3f\t%8.3f\t%10.2f",
				l.name, l.quantity, l.unit, l.price, l.cost(), idle[i].cost(), many[i].cost())
		}
		printf("Total\t\t\t\t%7.2f\t%7.2f\t%10.2f", total(one), total(idle), total(many))
	})
}

// printExtras takes the totals of the team, of an idle stack, and of an idle stack with a monitor, and the number
// of messages that the team is sent.
func printExtras(one, idle, watched, messages float64) {
	const morePollers = manyPollers - fewPollers
	printTable(func(printf func(string, ...any)) {
		printf("THE TOTAL, IF\tADDS\tTHE TEAM\tIDLE")
		row := func(name string, adds float64) { printf("%s\t%.2f\t%.2f\t%.2f", name, adds, one+adds, idle+adds) }
		row("Lambda keeps five pollers on each queue", morePollers*pollsPerPoller*(standardQueues*sqsPrice+fifoPrice))
		row("a small quota keeps five on the three limited queues", morePollers*pollsPerPoller*standardQueues*sqsPrice)
		row("one desktop monitor is left running", watched-idle)
		mail := messages / 1e6 * mailPrice
		printf("the %.0f messages go by e-mail, through SES\t%.2f\t%.2f\t%.2f", messages, mail, one+mail, idle)
	})
}

func printLimits(all []limit) {
	printTable(func(printf func(string, ...any)) {
		printf("LIMITS, THE FIRST ON TOP\tQUOTA\tMEAN LOAD OF %d TEAMS\tMET AT", manyTeams)
		for _, l := range all {
			printf("%s\t%.0f\t%.1f\t%.0f teams\t%s", l.name, l.quota, l.load, manyTeams*l.quota/l.load, l.remedy)
		}
	})
}

func printRecords(use monthly) {
	printTable(func(printf func(string, ...any)) {
		printf("DOLLARS BY KIND OF RECORD\tWRITES\tREADS\tSTORAGE")
		for _, name := range slices.Sorted(maps.Keys(use.records)) {
			r := use.records[name]
			storage := r.storedBytes / gb * (storagePrice + recoveryPrice)
			printf("%s\t%.3f\t%.3f\t%.3f", name, r.writes/1e6*writePrice, r.reads/1e6*readPrice, storage)
		}
	})
}
