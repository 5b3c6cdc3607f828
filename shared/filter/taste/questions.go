package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// likesToFind is how many likes the questions search for before they turn to what would teach most.
const likesToFind = 5

// Questions returns up to n unrated entries of the stream, those whose ratings would teach most first.
//
// A rating teaches most if the model cannot guess it, and if many other alerts are like the rated one. Each choice
// allows for those before it, so that two in a row are not about the same thing. Until a few likes are found it asks
// about what is least like anything rated instead, since a rare interest is in none of the large themes.
func (r *Result) Questions(n int) []int {
	var candidates []int
	for _, i := range r.kernel.stream {
		if !r.kernel.entries[i].rated() {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	doubt := r.covariance(candidates)
	gain := func(c int) float64 { return varianceRemoved(doubt, c) }
	if countOrigins(r.kernel.entries)[domain.Liked] < likesToFind {
		gain = func(c int) float64 { return r.kernel.unexplored(candidates[c], doubt.At(c, c)) }
	}
	asked := make([]bool, len(candidates))
	var questions []int
	for range min(n, len(candidates)) {
		best, bestWorth := 0, -1.0
		for c, i := range candidates {
			if asked[c] {
				continue
			}
			p := logistic.Sigmoid(r.LogOdds[i])
			worth := p * (1 - p) * gain(c)
			if worth > bestWorth {
				best, bestWorth = c, worth
			}
		}
		asked[best] = true
		questions = append(questions, candidates[best])
		observe(doubt, best)
	}
	return questions
}

// covariance is that of the scores of some entries, given the ratings so far.
func (r *Result) covariance(entries []int) *mat.Dense {
	covariance := r.kernel.part(entries, entries)
	floats.AddConst(interceptVariance, covariance.RawMatrix().Data)
	if len(r.kernel.rated) == 0 {
		return covariance
	}
	withRated := r.kernel.part(entries, r.kernel.rated)
	floats.AddConst(interceptVariance, withRated.RawMatrix().Data)
	var explained mat.Dense
	explained.Product(withRated, mat.DenseCopyOf(r.regression.Inverse), withRated.T())
	covariance.Sub(covariance, &explained)
	return covariance
}

// unexplored takes the variance that is left in an entry's score. An entry of a large theme has more to begin with,
// so it is scaled down, or small themes would be reached last.
func (k *kernel) unexplored(entry int, variance float64) float64 {
	const least = 1e-6
	return max(variance, 0) / math.Sqrt(max(k.values.At(entry, entry), least))
}

// varianceRemoved is how much a rating of one entry would settle the differences among all. What it would settle
// of their common level is left out, since that changes no order.
func varianceRemoved(covariance *mat.Dense, entry int) float64 {
	row := covariance.RawRowView(entry)
	sum := floats.Sum(row)
	aroundMean := floats.Dot(row, row) - sum*sum/float64(len(row))
	return max(aroundMean, 0) / (row[entry] + noiseVariance)
}

// observe changes a covariance to what it will be once an entry is rated, whichever way.
func observe(covariance *mat.Dense, entry int) {
	column := mat.VecDenseCopyOf(covariance.RowView(entry))
	covariance.RankOne(covariance, -1/(column.AtVec(entry)+noiseVariance), column, column)
}
