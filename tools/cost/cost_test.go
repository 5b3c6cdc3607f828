package main

import (
	"math"
	"testing"
)

func TestAnIdleStackPaysForItsScheduleAndFixedCharges(t *testing.T) {
	idle, err := measure(t.Context(), team{}, 0, day)
	if err != nil {
		t.Fatal(err)
	}
	// Alarms 0.20, SQS 0.46, and the rest for a tick each minute.
	ticks := math.Round(idle.total().invocations)
	if dollars := totalCounted(bill(idle)); ticks != 730*60 || dollars < 0.68 || dollars > idleCeiling {
		t.Errorf("%.0f invocations cost $%.3f", ticks, dollars)
	}
}

func TestTheSimulationDoesAllOfATeamsWork(t *testing.T) {
	use, err := measure(t.Context(), team{users: 2, feeds: 3, alerts: 24, ratings: 4, visits: 1}, 0, day)
	if err != nil {
		t.Fatal(err)
	}
	days := float64(month) / float64(day)
	for what, perDay := range map[string]float64{"polls": 3 * 96, "decisions": 2 * 24, "ratings": 2 * 4} {
		if got := use.counts[what] / days; math.Abs(got/perDay-1) > 0.1 { // the day has edges
			t.Errorf("%.1f %s a day, want %.0f", got, what, perDay)
		}
	}
	if messages, sent := use.counts["messages"], use.counts["deliveries sent"]; messages == 0 || messages > sent {
		t.Errorf("%.0f messages carried %.0f deliveries", messages, sent)
	}
	for _, step := range steps {
		if u := use.steps[step]; u.invocations == 0 || u.reads == 0 || u.assumed == 0 {
			t.Errorf("%s used %+v", step, u)
		}
	}
}

func TestManyTeamsNeverUseLessThanAnIdleStack(t *testing.T) {
	idle := monthly{steps: map[string]usage{"schedule": {reads: 100, writes: 10}}}
	one := monthly{steps: map[string]usage{"schedule": {reads: 99, writes: 12}}}

	got := one.times(1000, idle).steps["schedule"]

	if want := (usage{reads: 100, writes: 2010}); got != want {
		t.Errorf("1,000 teams use %+v, want %+v", got, want)
	}
}
