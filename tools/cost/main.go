// Command cost simulates a week of the reference team on the real pipeline, and prints what AWS would
// charge for a month of it. It fails if that has risen past a ceiling. Flags describe another team.
//
// simulation.go lives the week, meter.go counts what each function uses, measure.go scales that to a
// month, and bill.go prices it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"feedme/shared/domain"
)

// The ceilings, in dollars a month, are a little over the present figures. Lower them when the bill falls.
const (
	teamCeiling = 3.25
	idleCeiling = 0.75
	// computingAllowance stands in for the one measured line when the bill is held against its ceiling, so
	// that a slow or busy machine cannot fail the check.
	computingAllowance = 0.02
)

const (
	manyTeams = 1000
	// warmUpDays gives each user 400 ratings.
	warmUpDays = 400 / warmUpRatings
)

var reference = team{users: 12, feeds: 150, alerts: 1000, ratings: 20, visits: 5, dailyCap: domain.DefaultDailyCap}

func main() {
	t := reference
	flag.IntVar(&t.users, "users", t.users, "users in the team")
	flag.IntVar(&t.feeds, "feeds", t.feeds, "feeds, which all users follow")
	flag.IntVar(&t.alerts, "alerts", t.alerts, "new alerts a day")
	flag.IntVar(&t.ratings, "ratings", t.ratings, "ratings a day by each user")
	flag.IntVar(&t.dailyCap, "daily-cap", t.dailyCap, "messages a day to each user, before a digest; 0 for no cap")
	days := flag.Int("days", 7, "days to simulate")
	byRecord := flag.Bool("records", false, "also print the table's charges by kind of record")
	flag.Parse()
	if min(t.users, t.feeds, t.alerts, *days) < 1 || min(t.ratings, t.dailyCap) < 0 {
		fmt.Fprintln(os.Stderr, "cost: give at least 1 user, feed, alert and day, and no negative number")
		os.Exit(2)
	}
	runtime.GOMAXPROCS(1)   // as no function has more than one core
	debug.SetGCPercent(400) // the heap is small, so this saves much time
	if err := run(context.Background(), t, *days, *byRecord); err != nil {
		fmt.Fprintln(os.Stderr, "cost:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, t team, days int, byRecord bool) error {
	printAssumptions(t, days)
	idle, err := measure(ctx, team{}, 0, day)
	if err != nil {
		return fmt.Errorf("simulating an idle stack: %w", err)
	}
	watched, err := measure(ctx, team{monitors: 1}, 0, day)
	if err != nil {
		return fmt.Errorf("simulating a desktop monitor: %w", err)
	}
	one, err := measure(ctx, t, warmUpDays*day, time.Duration(days)*day)
	if err != nil {
		return fmt.Errorf("simulating the team: %w", err)
	}
	many := one.times(manyTeams, idle)

	printCounts(one.counts)
	printBills(bill(one), bill(idle), bill(many))
	printExtras(total(bill(one)), total(bill(idle)), total(bill(watched)), one.counts["messages"])
	printLimits(limits(many))
	if byRecord {
		printRecords(one)
	}
	if t != reference {
		return nil
	}
	return checkCeilings(bill(one), bill(idle))
}

func checkCeilings(one, idle []line) error {
	if dollars := totalCounted(one) + computingAllowance; dollars > teamCeiling {
		return fmt.Errorf("the reference team costs $%.2f a month, and the ceiling is $%.2f", dollars, teamCeiling)
	}
	if dollars := totalCounted(idle); dollars > idleCeiling {
		return fmt.Errorf("an idle stack costs $%.2f a month, and the ceiling is $%.2f", dollars, idleCeiling)
	}
	return nil
}
