package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

const (
	// likesToFind is how many likes the questions search for before they turn to what would teach most.
	likesToFind = 5
	// One question in exploreEvery is about what the model takes for noise.
	exploreEvery = 3
)

// Questions returns up to n unrated entries of the stream, in the order in which to ask about them. Each choice allows
// for those before it, so that two in a row are not about the same thing.
func (r *Result) Questions(n int) []int {
	candidates := placesOf(r.kernel.entries, func(e Entry) bool { return e.InStream && !e.rated() })
	if len(candidates) == 0 {
		return nil
	}
	doubt := r.covariance(candidates)
	asked := make([]bool, len(candidates))
	var questions []int
	for range min(n, len(candidates)) {
		worthOf := r.worthOfQuestion(len(questions), candidates, doubt)
		best, bestWorth := 0, -1.0
		for c := range candidates {
			if asked[c] {
				continue
			}
			if worth := worthOf(c); worth > bestWorth {
				best, bestWorth = c, worth
			}
		}
		asked[best] = true
		questions = append(questions, candidates[best])
		observe(doubt, best, r.regression.noise)
	}
	return questions
}

// worthOfQuestion returns the measure by which to choose among the candidates, after some earlier questions. Doubt is
// the covariance of their scores.
func (r *Result) worthOfQuestion(earlier int, candidates []int, doubt *mat.Dense) func(candidate int) float64 {
	probability := func(c int) float64 { return logistic.Sigmoid(r.LogOdds[candidates[c]]) }
	variance := func(c int) float64 { return max(doubt.At(c, c), 0) }
	switch {
	case countOrigins(r.kernel.entries)[domain.Liked] < likesToFind:
		// A rare interest is in none of the large themes, so this goes from niche to niche.
		return func(c int) float64 {
			return probability(c) * (1 - probability(c)) * r.kernel.unexplored(candidates[c], variance(c))
		}
	case (len(r.kernel.rated)+earlier+1)%exploreEvery == 0:
		// A model that is sure of itself would otherwise never hear of a new interest. The turn is counted from the
		// first rating, since each answer brings a new list.
		return func(c int) float64 { return (1 - probability(c)) * variance(c) }
	default:
		// A rating teaches most if the model cannot guess it, and if many other alerts are like the rated one.
		return func(c int) float64 {
			return probability(c) * (1 - probability(c)) * varianceRemoved(doubt, c, r.regression.noise)
		}
	}
}

// covariance is that of the scores of some entries, given the judgements so far.
func (r *Result) covariance(entries []int) *mat.Dense {
	covariance := r.kernel.part(entries, entries)
	floats.AddConst(interceptVariance, covariance.RawMatrix().Data)
	if len(r.regression.judged) == 0 {
		return covariance
	}
	withJudged := r.kernel.part(entries, r.regression.judged)
	for i := range entries {
		floats.AddScaled(withJudged.RawRowView(i), math.Sqrt(interceptVariance), r.regression.problem.Intercept)
	}
	var explained mat.Dense
	explained.Product(withJudged, mat.DenseCopyOf(r.regression.inverse), withJudged.T())
	covariance.Sub(covariance, &explained)
	return covariance
}

// unexplored takes the variance that is left in an entry's score. An entry of a large theme has more to begin with,
// so it is scaled down, or small themes would be reached last.
func (k *kernel) unexplored(entry int, variance float64) float64 {
	const least = 1e-6
	return variance / math.Sqrt(max(k.values.At(entry, entry), least))
}

// varianceRemoved is how much a rating of one entry would settle the differences among all. What it would settle
// of their common level is left out, since that changes no order.
func varianceRemoved(covariance *mat.Dense, entry int, noise float64) float64 {
	row := covariance.RawRowView(entry)
	sum := floats.Sum(row)
	aroundMean := floats.Dot(row, row) - sum*sum/float64(len(row))
	return max(aroundMean, 0) / (row[entry] + noise)
}

// observe changes a covariance to what it will be once an entry is rated, whichever way.
func observe(covariance *mat.Dense, entry int, noise float64) {
	column := mat.VecDenseCopyOf(covariance.RowView(entry))
	covariance.RankOne(covariance, -1/(column.AtVec(entry)+noise), column, column)
}
