package filter

import (
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// TrendWindow is how many of a user's latest ratings FitTrend takes.
const TrendWindow = 48

// With each later rating, a rating's weight in the two sums is multiplied by these.
const (
	shortDecay = 0.6
	longDecay  = 0.93
	// longScale brings the long sum to the size of the short one.
	longScale = 3
)

// FitTrend sums how far a user's latest ratings, newest first, fell from what the relevance model predicted.
func FitTrend(latest []domain.Rating) domain.Trend {
	ratings := withoutWithdrawn(latest[:min(len(latest), TrendWindow)])
	slices.SortStableFunc(ratings, func(a, b *domain.Rating) int { return b.At.Compare(a.At) })
	var trend domain.Trend
	short, long := 1.0, 1.0
	for _, r := range ratings {
		if !hasEvidence(r.Assessment) {
			continue
		}
		if trend.At.IsZero() {
			trend.At = r.At
		}
		residual := likingOutcome(r) - logistic.Sigmoid(relevanceLogOdds(unpack(r.Assessment)))
		trend.Short += float32(residual * short * moodLeft(trend.At.Sub(r.At)))
		trend.Long += float32(residual * long / longScale)
		short *= shortDecay
		long *= longDecay
	}
	return trend
}

// relevanceLogOdds puts the two parts of the relevance model's prediction together again.
func relevanceLogOdds(e evidence) float64 {
	logOdds := 0.0
	for _, part := range []float64{e[formRelevance], e[formHabit]} {
		if present(part) {
			logOdds += part
		}
	}
	return logOdds
}

// moodLeft is the share of a mood that is left after some time.
func moodLeft(elapsed time.Duration) float64 { return math.Exp(-max(0, elapsed.Hours())) }
