package bayes

import (
	"math"
	"testing"
)

func near(a, b Likelihood) bool { return math.Abs(a.Up-b.Up)+math.Abs(a.Down-b.Down) < 1e-12 }

func TestEquation2(t *testing.T) {
	// The feature is in 6 of 10 likes and 1 of 30 dislikes: (6+2)/(10+2+8) and (1+2)/(30+2+8).
	got := Prior{2, 8}.Team(Counts{6, 1}, Counts{10, 30})
	if !near(got, Likelihood{0.4, 0.075}) || math.Abs(got.LogRatio()-math.Log(16.0/3)) > 1e-12 {
		t.Errorf("got %v with a log ratio of %v", got, got.LogRatio())
	}
}

func TestEquation4(t *testing.T) {
	prior, team := Prior{2, 8}, Likelihood{0.4, 0.075}
	// It is in none of the user's 6 likes and 2 of their 10 dislikes: (0+0.4×10)/(6+10) and (2+0.075×10)/(10+10).
	if got := prior.Personal(team, Counts{0, 2}, Counts{6, 10}); !near(got, Likelihood{0.25, 0.1375}) {
		t.Errorf("got %v", got)
	}
	if got := prior.Personal(team, Counts{}, Counts{}); !near(got, team) {
		t.Errorf("a user without ratings has %v, want the team's", got)
	}
}

func TestEstimate(t *testing.T) {
	for name, c := range map[string]struct {
		occurrences []int
		ratings     int
		want        Prior
	}{
		// The shares 0.005 and 0.015 have mean 0.01 and variance 0.000025, so α+β = 0.0099/0.000025 − 1 = 395.
		"by moments":  {[]int{5, 15}, 1000, Prior{3.95, 391.05}},
		"too diffuse": {[]int{1, 1, 1, 90}, 100, Prior{1, 100}},
		"too narrow":  {[]int{99, 101}, 10000, Prior{5, 1000}},
		"no spread":   {[]int{3, 3}, 10, DefaultPrior},
		"no ratings":  {nil, 0, DefaultPrior},
	} {
		if got := Estimate(c.occurrences, c.ratings); !(math.Abs(got.Alpha-c.want.Alpha)+math.Abs(got.Beta-c.want.Beta) < 1e-6) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
