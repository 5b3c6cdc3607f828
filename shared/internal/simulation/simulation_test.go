package simulation

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"feedme/shared/store/table"
)

var (
	seeds     = flag.Uint64("seeds", 0, "run at length: every fault at every write, and 200 storms, under each of this many seeds")
	firstSeed = flag.Uint64("seed", 1, "the first seed")
)

func TestMain(m *testing.M) {
	// One goroutine runs at a time anyway, and hands over faster within a thread.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(800)
	m.Run()
}

// eachScenario runs a test for each scenario and seed.
func eachScenario(t *testing.T, test func(*testing.T, string, trial)) {
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		for seed := *firstSeed; seed < *firstSeed+max(*seeds, 1); seed++ {
			t.Run(fmt.Sprintf("%s/seed-%d", name, seed), func(t *testing.T) { test(t, name, trial{scenario: scenarios[name], seed: seed}) })
		}
	}
}

// expect runs a trial under a plan. If it breaks a promise, it runs it again to show every move.
func expect(t *testing.T, name string, trial trial, newPlan func() plan) *world {
	t.Helper()
	trial.plan = newPlan()
	w := simulate(t, trial)
	if len(w.violations) > 0 {
		trial.plan, trial.trace = newPlan(), &strings.Builder{}
		simulate(t, trial)
		t.Fatalf("%s:\n%s\n\n%s", name, strings.Join(w.violations, "\n"), trial.trace)
	}
	return w
}

// The quick run fails before and after every write of the main paths, and at every tenth of the others.
// It holds up every write of users who race.
func TestAFaultAtEachWriteInTurn(t *testing.T) {
	eachScenario(t, func(t *testing.T, name string, trial trial) {
		writes := expect(t, "no faults", trial, func() plan { return noFaults }).writes
		for n := 1; n <= writes; n++ {
			var faults []fault
			switch {
			case *seeds > 0:
				faults = everyFault
			case name == "pushes" || name == "polls" || name == "ratings":
				faults = []fault{[]fault{failBefore, crashBefore}[n%2], []fault{failAfter, crashAfter, restart}[n%3]}
			case strings.HasPrefix(name, "users-"):
				faults = []fault{stall} // so that every other request comes between this one's reads and its write
			case n%10 == 5:
				faults = []fault{everyFault[(writes+n/10)%len(everyFault)]}
			}
			for _, f := range faults {
				expect(t, fmt.Sprintf("%s at write %d", f, n), trial, func() plan { return once(f, n) })
			}
		}
		t.Logf("%d writes", writes)
	})
}

func TestStormsOfFaults(t *testing.T) {
	storms := uint64(4)
	if *seeds > 0 {
		storms = 200
	}
	eachScenario(t, func(t *testing.T, _ string, trial trial) {
		first := trial.seed * 1000
		for trial.seed = first; trial.seed < first+storms; trial.seed++ {
			expect(t, fmt.Sprint("storm ", trial.seed), trial, func() plan { return storm(trial.seed) })
		}
	})
}

func TestASeedRepeatsItsMoves(t *testing.T) {
	var traces [3]strings.Builder
	for i, seed := range []uint64{7, 7, 8} {
		simulate(t, trial{scenario: pushes, seed: seed, plan: storm(seed), trace: &traces[i]})
	}
	if traces[0].String() != traces[1].String() || traces[0].String() == traces[2].String() {
		t.Errorf("want the first two alike and the third not:\n%s\n%s\n%s", &traces[0], &traces[1], &traces[2])
	}
}

// careless is a table with a planted bug.
type careless struct {
	table.Table
	// blind names the partitions on which conditions are dropped, and forgetful those whose puts are.
	blind, forgetful string
}

func (c careless) spoil(writes []table.Write) []table.Write {
	writes = slices.Clone(writes)
	for i, w := range writes {
		if c.blind != "" && strings.Contains(w.Partition, c.blind) && w.Action == table.Put {
			writes[i].If = table.Always
		}
		if c.forgetful != "" && strings.Contains(w.Partition, c.forgetful) {
			writes[i].Action = table.Delete
		}
	}
	return writes
}

func (c careless) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	return c.Table.Write(ctx, c.spoil(writes)...)
}

func (c careless) Transact(ctx context.Context, writes ...table.Write) error {
	return c.Table.Transact(ctx, c.spoil(writes)...)
}

func TestPlantedBugsAreCaught(t *testing.T) {
	for name, planted := range map[string]struct {
		careless
		scenario func(*world)
		want     string
	}{
		"a push does not guard its seen marks":      {careless{blind: "/seen/"}, pushes, "decided twice"},
		"a poll does not guard its feed":            {careless{blind: "/sources"}, polls, "decided twice"},
		"a repeat overwrites a decision":            {careless{blind: "/decisions/"}, ruleMeanwhile, "a decision changed"},
		"a delivery that was sent is not recorded":  {careless{forgetful: "/deliveries/"}, pushes, "repeated without cause"},
		"a rating ignores the one before":           {careless{blind: "/ratings/"}, ratings, "the counts are not the sum"},
		"accepted work is sent, but is never filed": {careless{forgetful: "*/jobs"}, pushes, "never decided"},
	} {
		t.Run(name, func(t *testing.T) {
			bug := func(under table.Table) table.Table { return careless{under, planted.blind, planted.forgetful} }
			for seed := range uint64(300) {
				w := simulate(t, trial{scenario: planted.scenario, seed: seed, plan: storm(seed), bug: bug})
				if strings.Contains(strings.Join(w.violations, "\n"), planted.want) {
					t.Logf("caught by storm %d", seed)
					return
				}
			}
			t.Errorf("no storm found %q", planted.want)
		})
	}
}
