package filter

import (
	"slices"
	"testing"

	"feedme/shared/domain"
)

func TestThreshold(t *testing.T) {
	warm := domain.UserModel{Ranks: true, Thresholds: [4][]float32{{0, 0.01}, 3: {0, 0.1, 0.2, 0.3, 0.5}}}
	for name, c := range map[string]struct {
		model        domain.UserModel
		judge        domain.Judge
		budget, want float64
	}{
		"a new user":            {domain.UserModel{}, "", 0.05, 0},
		"no budget":             {warm, "", 0, 0},
		"a whole percent":       {warm, "", 0.02, 0.2},
		"between two":           {warm, "", 0.025, 0.25},
		"past the last step":    {warm, "", 0.4, 0.5},
		"another judge":         {warm, domain.JudgeNB, 0.05, 0.01},
		"a judge with no steps": {warm, domain.JudgePNB, 0.05, 0},
	} {
		near(t, name, Threshold(c.model, c.judge, c.budget), c.want, 1e-6)
	}
}

// forecasts makes n alerts of each probability.
func forecasts(counts map[float64]int) []forecast {
	var stream []forecast
	for p, n := range counts {
		stream = append(stream, slices.Repeat([]forecast{{score: p, probability: p}}, n)...)
	}
	return stream
}

// This is the worked example of docs/filter.md.
func TestThresholdByHand(t *testing.T) {
	steps := fitThresholds(forecasts(map[float64]int{0.02: 100, 0.1: 100, 0.3: 60, 0.75: 40}), 1)
	// Of 60 likes a 5% budget may miss 3. The lowest hundred cost 1.8, and the next would cost 9 more.
	near(t, "2%", float64(steps[2]), 0.02, 1e-6)
	near(t, "5%", float64(steps[5]), 0.1, 1e-6)
	near(t, "20%", float64(steps[20]), 0.23, 1e-6) // the next step, at 0.3, is far above the average alert
}

func TestNothingIsHeldAmongAlertsThatScoreAlike(t *testing.T) {
	steps := fitThresholds(forecasts(map[float64]int{0.299: 100, 0.3: 100, 0.301: 100}), 1)
	if steps[5] > 0.27 {
		t.Errorf("a drift from 30%% to %v would hold every alert", steps[5])
	}
	if steps := fitThresholds(forecasts(map[float64]int{0.01: 3, 0.9: 3}), 1); steps != nil {
		t.Errorf("six alerts gave the thresholds %v", steps)
	}
}

func TestAModelThatRanksPoorlySpendsLess(t *testing.T) {
	trustAt := func(slope float64) float64 {
		return modelTrust(domain.UserModel{TasteShare: 1, Taste: &domain.Taste{Slope: slope, MeaningWeights: []float32{1}}})
	}
	near(t, "with a steep slope", trustAt(3), 1, 0)
	near(t, "with a gentle one", trustAt(trustedSlope/2), 0.5, 1e-9)
}

func TestOnlyLikedSpotChecksLowerTheTrust(t *testing.T) {
	trustAfter := func(n int, thumb domain.Thumb, score float32) float64 {
		a := &domain.Assessment{Score: score, Threshold: 0.2, Scores: [4]float32{3: score}}
		return spotCheckTrust(slices.Repeat([]*domain.Rating{{Thumb: thumb, Sampled: true, Assessment: a}}, n))
	}
	near(t, "after likes of what passed", trustAfter(50, domain.Up, 0.3), 1, 0)
	near(t, "after disliked spot checks", trustAfter(50, domain.Down, 0.1), 1, 0)
	near(t, "after liked spot checks", trustAfter(4, domain.Up, 0.1), 2.4/6, 1e-6)
}

func TestSpotChecks(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 30)
	checks := 0
	for range 2000 {
		alert := tm.alert("football derby")
		out := tm.decide("ada", alert)
		checked := out.Reason.By == domain.BySpotCheck
		if out.Assessment.Chance != SpotChecks || checked != (out.Verdict == domain.Deliver) || tm.decide("ada", alert).Verdict != out.Verdict {
			t.Fatalf("%+v", out)
		}
		if checked {
			checks++
		}
	}
	near(t, "the share of spot checks", float64(checks)/2000, SpotChecks, 0.02)
}

func TestOnlyTheModelsDeliveriesAreSampled(t *testing.T) {
	for _, c := range []struct {
		verdict domain.Verdict
		by      domain.Decider
		want    bool
	}{
		{domain.Deliver, domain.ByModel, true}, {domain.Deliver, domain.BySpotCheck, true}, {domain.Deliver, domain.ByShadow, true},
		{domain.Hold, domain.ByModel, false}, {domain.Deliver, domain.BySecondLook, false}, {domain.Backlog, domain.ByBacklog, false},
	} {
		d := domain.Decision{Verdict: c.verdict, Reason: domain.Reason{By: c.by}, Assessment: &domain.Assessment{Chance: 1}}
		thumb := Vote{User: "ada", Thumb: domain.Up, Decision: &d}
		if got := thumb.Rating(nil).Sampled; got != c.want {
			t.Errorf("%s by %s: sampled is %v", c.verdict, c.by, got)
		}
	}
}

func TestAlertsThatAreNeverHeldUseNoneOfTheBudget(t *testing.T) {
	stream := forecasts(map[float64]int{0.05: 100, 0.1: 100, 0.75: 100})
	near(t, "with all counted", float64(fitThresholds(stream, 1)[4]), 0.05, 1e-6)
	for i := range stream {
		stream[i].neverHeld = stream[i].score == 0.05 && i%2 == 0
	}
	near(t, "with half of the lowest never held", float64(fitThresholds(stream, 1)[4]), 0.1, 1e-6)
}
