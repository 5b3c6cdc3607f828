// Package bayes is the naive Bayes of Sen et al., "FeedMe: A Collaborative Alert Filtering System".
// Equation 1 is taken in log odds: the prior odds plus one ratio for each feature.
package bayes

import "math"

// Counts are the likes and dislikes of one feature, or of all alerts.
type Counts struct{ Up, Down float64 }

// Plus adds two counts.
func (c Counts) Plus(other Counts) Counts { return Counts{c.Up + other.Up, c.Down + other.Down} }

// Total is the number of ratings.
func (c Counts) Total() float64 { return c.Up + c.Down }

// LogOdds is the background log odds of a like, with one imagined rating of each kind.
func (c Counts) LogOdds() float64 { return math.Log((c.Up + 1) / (c.Down + 1)) }

// Likelihood is the probability of a feature among likes and among dislikes.
type Likelihood struct{ Up, Down float64 }

// LogRatio is the feature's term in Equation 1.
func (l Likelihood) LogRatio() float64 { return math.Log(l.Up / l.Down) }

// Prior is the Beta distribution that a feature's probability is drawn from.
type Prior struct{ Alpha, Beta float64 }

// DefaultPrior serves until there are ratings to estimate one from.
var DefaultPrior = Prior{2, 200}

// Team is Equation 2: the likelihood of a feature from everyone's ratings.
func (p Prior) Team(feature, all Counts) Likelihood {
	return Likelihood{
		(feature.Up + p.Alpha) / (all.Up + p.Alpha + p.Beta),
		(feature.Down + p.Alpha) / (all.Down + p.Alpha + p.Beta),
	}
}

// Personal is Equation 4: the likelihood from one user's ratings, smoothed towards the team's.
func (p Prior) Personal(team Likelihood, feature, all Counts) Likelihood {
	weight := p.Alpha + p.Beta
	return Likelihood{
		(feature.Up + team.Up*weight) / (all.Up + weight),
		(feature.Down + team.Down*weight) / (all.Down + weight),
	}
}

// Estimate fits the prior by the method of moments, given how many of n ratings had each feature.
// It is bounded, because the many features seen once would otherwise leave almost no smoothing.
func Estimate(occurrences []int, n int) Prior {
	var sum, squares int
	for _, k := range occurrences {
		sum += k
		squares += k * k
	}
	if n == 0 || sum == 0 {
		return DefaultPrior
	}
	features, ratings := float64(len(occurrences)), float64(n)
	mean := float64(sum) / features / ratings
	variance := float64(squares)/features/ratings/ratings - mean*mean
	if variance < 1e-12 {
		return DefaultPrior
	}
	weight := mean*(1-mean)/variance - 1
	return Prior{min(max(mean*weight, 1), 5), min(max((1-mean)*weight, 100), 1000)}
}
