package filter

import (
	"cmp"
	"math"
	"slices"

	"feedme/shared/domain"
)

const (
	// LikesNeeded is how many likes the filter waits for before it holds anything.
	LikesNeeded = 3
	// ExamplesNeeded is how many examples do as well. They show less, since none was chosen among the user's alerts.
	ExamplesNeeded = 10
	// minStream is how many alerts it takes to set a threshold.
	minStream = 10

	// maxThreshold is even odds: what is more likely wanted than not is never held.
	maxThreshold = 0.5
	// maxPercent is the largest miss budget that has a threshold of its own.
	maxPercent = int(100 * domain.MaxMissBudget)
)

// WarmingUp reports whether a user has no threshold yet.
func WarmingUp(model domain.UserModel, judge domain.Judge) bool {
	return !model.Ranks || len(model.Thresholds[judgeIndex(judge)]) == 0
}

// Threshold returns the score under which a user's alerts are held, for any miss budget.
func Threshold(model domain.UserModel, judge domain.Judge, budget float64) float64 {
	if WarmingUp(model, judge) || !(budget > 0) {
		return 0
	}
	steps := model.Thresholds[judgeIndex(judge)]
	step := func(percent int) float64 { return float64(steps[min(percent, len(steps)-1)]) }
	whole, part := math.Modf(min(budget, 1)*100 + 1e-9) // so that 0.07 is not just under 7%
	return step(int(whole))*(1-part) + step(int(whole)+1)*part
}

// forecast is one of a user's latest alerts: a judge's score, and the probability that the user would like it.
type forecast struct {
	score, probability float64
	// neverHeld is set if none of the budget applies to the alert, so it uses none up.
	neverHeld bool
}

// missedIfUnder is the number of likes that are expected to be lost if the alert is under the threshold. Spot checks
// deliver a share of those that are.
func (f forecast) missedIfUnder() float64 {
	if f.neverHeld {
		return 0
	}
	return (1 - SpotChecks) * f.probability
}

// fitThresholds lists the thresholds for budgets of 0%, 1% and so on, up to where they stop rising.
//
// The probabilities add up to the number of likes to expect. So it sorts the alerts by score, and holds from the
// bottom until the held ones' probabilities add up to the budget's share of the total. No sample of likes is needed.
// Trust is the share of each budget that may be spent.
func fitThresholds(stream []forecast, trust float64) []float32 {
	if len(stream) < minStream {
		return nil
	}
	slices.SortFunc(stream, func(a, b forecast) int { return cmp.Compare(a.score, b.score) })
	var likes, meanScore float64
	for _, alert := range stream {
		likes += alert.probability
		meanScore += alert.score / float64(len(stream))
	}

	steps := []float32{0}
	next, missed := 0, 0.0
	for percent := 1; percent <= maxPercent; percent++ {
		budget := float64(percent) / 100
		for next < len(stream)-1 {
			withNext := missed + stream[next].missedIfUnder()
			if withNext > trust*budget*likes {
				break
			}
			missed = withNext
			next++
		}
		threshold := min(stream[next].score, maxThreshold, ordinaryScore(meanScore, budget))
		steps = append(steps, float32(threshold))
		if threshold == maxThreshold {
			break
		}
	}
	return steps
}

// ordinaryScore is the score from which an alert is too near the average to be held on a budget. Where all scores
// are much the same, holding would gain nothing, and the least drift would put every alert under the threshold.
func ordinaryScore(meanScore, budget float64) float64 { return meanScore * (0.75 + 2*budget) }

const (
	// Similarity's probabilities err most where it ranks worst. So it may spend the whole budget only once the slope
	// of its calibration reaches trustedSlope, and less in proportion under that.
	trustedSlope = 1.5
	// wordsOnlyTrust is what is left of that without the sentence model.
	wordsOnlyTrust = 0.8
)

// modelTrust is the share of the budget that a model may spend. It is under 1 for a model fitted on words alone.
func modelTrust(model domain.UserModel) float64 {
	if model.Taste == nil {
		return 1
	}
	trust := min(model.Taste.Slope/trustedSlope, 1)
	if !usesMeaning(model) {
		trust *= wordsOnlyTrust
	}
	return model.TasteShare*trust + (1 - model.TasteShare)
}

func usesMeaning(model domain.UserModel) bool {
	return model.Taste != nil && len(model.Taste.MeaningWeights) > 0
}

// imaginedLikes is added to both the expected and the found likes, so that one liked spot check cannot stop all holding.
const imaginedLikes = 2

// spotCheckTrust is under 1 if the user has liked more of their spot checks than the scores foretold. Unrated spot
// checks count for nothing, and no run of dislikes takes it over 1.
func spotCheckTrust(ratings []*domain.Rating) float64 {
	expected, found := float64(imaginedLikes), float64(imaginedLikes)
	for _, r := range ratings {
		if r.Sampled && underThreshold(r.Assessment) {
			expected += float64(r.Assessment.Scores[combinedJudge])
			found += thumbOutcome(r)
		}
	}
	return min(1, expected/found)
}
