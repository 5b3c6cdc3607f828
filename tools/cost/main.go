// Command cost simulates a week of the reference team on the real pipeline, and prints what AWS would
// charge for a month of it. It fails if that is over the target. Flags describe another team.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"feedme/shared/domain"
	"feedme/shared/filter"
)

const (
	target    = 5.00
	manyTeams = 1000
	// warmUp gives each user as many ratings as training reads.
	warmUp = filter.UserWindow / warmUpRatings * day
)

var reference = team{users: 12, feeds: 150, alerts: 1000, ratings: 20, visits: 5, dailyCap: domain.DefaultDailyCap}

func main() {
	t := reference
	flag.IntVar(&t.users, "users", t.users, "users in the team")
	flag.IntVar(&t.feeds, "feeds", t.feeds, "feeds, which all users follow")
	flag.IntVar(&t.alerts, "alerts", t.alerts, "new alerts a day")
	flag.IntVar(&t.ratings, "ratings", t.ratings, "ratings a day by each user")
	flag.IntVar(&t.dailyCap, "daily-cap", t.dailyCap, "messages a day to each user before the rest go to the digest; 0 for no cap")
	if flag.Parse(); min(t.users, t.feeds, t.alerts) < 1 || min(t.ratings, t.dailyCap) < 0 {
		fmt.Fprintln(os.Stderr, "cost: give at least 1 user, feed and alert, and no negative number")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, t); err != nil {
		fmt.Fprintln(os.Stderr, "cost:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, t team) error {
	printAssumptions(out, t)
	idle, err := measure(ctx, team{}, 0, day)
	if err != nil {
		return err
	}
	one, err := measure(ctx, t, warmUp, 7*day)
	if err != nil {
		return err
	}
	count := one.counts
	fmt.Fprintf(out, "A month has %.0f polls, %.0f decisions (%.0f%% held), %.0f deliveries and %.0f ratings.\n\n",
		count["polls"], count["decisions"], 100*count["decisions hold"]/count["decisions"], count["deliveries sent"], count["ratings"])
	many := one.times(manyTeams, idle)
	printBills(out, bill(one), bill(idle), bill(many))
	printLimits(out, limits(many))
	if dollars := total(bill(one)); t == reference && dollars > target {
		return fmt.Errorf("the reference team costs $%.2f a month, and the target is $%.2f", dollars, target)
	}
	return nil
}

func printAssumptions(out io.Writer, t team) {
	fmt.Fprintf(out, `The team    %d users follow %d feeds, polled every 15 minutes, with %d new alerts a day. Each user has one
            Slack destination, with a daily cap of %d and a digest for the rest. Each likes %d of %d topics, gives the
            opposite thumb %.0f%% of the time, and each day rates %d alerts by link and lists %d pages of history.
The feeds   list %d entries and answer 304 when unchanged. An alert has %d words of title and %d of summary.
The run     is 7 days, after a warm-up of %d ratings a user. Storage is projected to the end of the first year.
Counted     table units, stored bytes, queue requests, invocations (one a message), log bytes and processor time.
Assumed     waits of %v a table call, %v a queue call, %v a poll and %v a chat message; %v of processor
            time a request; %d idle pollers a queue. Prices are list prices in us-east-1, with no free tier.

`, t.users, t.feeds, t.alerts, t.dailyCap, likedTopics, topics, 100*contrary, t.ratings, t.visits, feedLength, titleWords, summaryWords,
		filter.UserWindow, tableWait, queueWait, feedWait, chatWait, requestWork, pollers)
}

func printBills(out io.Writer, one, idle, many []line) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "DOLLARS A MONTH\tQUANTITY\t\tPRICE\tTHE TEAM\t    IDLE\t%d TEAMS\n", manyTeams)
	for i, l := range one {
		fmt.Fprintf(w, "%s\t%8.3f\t%s\t%.4f\t%8.3f\t%8.3f\t%10.2f\n", l.name, l.quantity, l.unit, l.price, l.cost(), idle[i].cost(), many[i].cost())
	}
	fmt.Fprintf(w, "Total\t\t\t\t%7.2f\t%7.2f\t%10.2f\n\n", total(one), total(idle), total(many))
	_ = w.Flush() // there is nowhere else to print
}

func printLimits(out io.Writer, all []limit) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "LIMITS, THE FIRST ON TOP\tQUOTA\tMEAN LOAD OF %d TEAMS\tMET AT\n", manyTeams)
	for _, l := range all {
		fmt.Fprintf(w, "%s\t%.0f\t%.1f\t%.0f teams\t%s\n", l.name, l.quota, l.load, manyTeams*l.quota/l.load, l.whoCanRaise)
	}
	_ = w.Flush()
}
