package tally

import (
	"math"
	"reflect"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
)

const word = "word:postgr"

// ratingOf counts a thumb in the totals and in one word's tally.
func ratingOf(user string, thumb domain.Thumb, private bool) domain.Rating {
	own, team := Fixed(logistic.Sums{Pull: 0.5, Precision: 0.25}), Fixed(logistic.Sums{Pull: 0.125, Precision: 1})
	steps := []domain.Step{{Tally: Totals, Own: own, Team: team}, {Tally: word, Own: own, Team: team}}
	return domain.Rating{
		User: user, Thumb: thumb, Alert: domain.Alert{Private: private}, Contribution: domain.Contribution{Steps: steps},
	}
}

func sumOf(ratings ...domain.Rating) domain.Tallies {
	tallies := domain.Tallies{}
	for _, r := range ratings {
		Apply(tallies, r, 1)
	}
	return tallies
}

func TestTheNamesOfCountersAreTheStoredOnes(t *testing.T) {
	got := sumOf(ratingOf("ada", domain.Up, false), ratingOf("bo", domain.Down, true))[word]
	want := domain.Tally{
		"u": 1, "g": 2048, "h": 16384, "adau": 1, "adag": 8192, "adah": 4096, "bo.d": 1, "bo.g": 8192, "bo.h": 4096,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestARatingIsTakenBackWithoutATrace(t *testing.T) {
	kept, undone := ratingOf("ada", domain.Up, false), ratingOf("bo", domain.Down, false)
	undone.Contribution.Other = domain.Tallies{}
	AddResidual(undone.Contribution.Other, "alert:1", "bo", -0.3)
	tallies := sumOf(undone, kept)
	Apply(tallies, undone, -1)
	if !reflect.DeepEqual(tallies, sumOf(kept)) {
		t.Errorf("got %v", tallies)
	}
}

func TestAChangeHasOnlyWhatDiffers(t *testing.T) {
	up, down := ratingOf("ada", domain.Up, false), ratingOf("ada", domain.Down, false)
	if got := Change(&up, up); len(got) != 0 {
		t.Errorf("a repeat changes %v", got)
	}
	if got := Change(&up, down)[word]; !reflect.DeepEqual(got, domain.Tally{"u": -1, "d": 1, "adau": -1, "adad": 1}) {
		t.Errorf("a flip changes %v", got)
	}
}

func TestPrivateRatingsCountForTheirOwnerAlone(t *testing.T) {
	totals := sumOf(ratingOf("ada", domain.Up, true), ratingOf("ada", domain.Down, false))[Totals]
	if own, team := OwnCount(totals, "ada"), TeamCount(totals); own != (domain.Count{Up: 1, Down: 1}) || team != (domain.Count{Down: 1}) {
		t.Errorf("Ada has %+v, and the team %+v", own, team)
	}
}

func TestAFeatureSortsCountersByOwner(t *testing.T) {
	tallies := sumOf(ratingOf("bo", domain.Up, false), ratingOf("ada", domain.Down, false), ratingOf("ada", domain.Up, true))
	forAda := FeaturesFor("ada", tallies, []string{word}).Named(word)
	AddResidual(tallies, word, "bo", 0.5)
	AddThumb(tallies, word, *Buckets(domain.Context{1})[0], domain.Up)
	f := FeaturesOf(tallies, []string{word}).Named(word)

	both := bayes.Counts{Up: 1, Down: 1}
	if len(f.Members) != 2 || f.Team.Counts != both || f.Member("ada").Counts() != both || f.Member("bo").Residual != 0.5 {
		t.Errorf("got %+v", f)
	}
	if f.Team != forAda.Team || *f.Member("ada") != *forAda.Member("ada") {
		t.Errorf("read for Ada alone it is %+v", forAda)
	}
	if got := f.Member("cy").Counts().Total() + (Features{}).Named(word).Team.Counts.Total(); got != 0 {
		t.Errorf("what nobody rated has %v ratings", got)
	}
}

func TestSumsThatAreNotNumbersAddNothing(t *testing.T) {
	if got := Fixed(logistic.Sums{Pull: math.NaN(), Precision: 1}); got != [2]int32{} {
		t.Errorf("got %v", got)
	}
}
