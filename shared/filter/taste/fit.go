// Package taste is the similarity model, which lets the filter rank a user's alerts after a handful of ratings.
//
// An alert is a [Document]: its words, its sentence vector and its metadata. [Fit] compares the user's rated alerts,
// examples and stream with each other (kernel.go) and regresses the thumbs on those likenesses. It turns the result
// into one linear score (linear.go), and fits the line from that score to a probability (calibrate.go). [Score] then
// needs only that [domain.Taste] and the new alert.
//
// Beside the score, a fit chooses the alerts whose ratings would teach most (questions.go), keeps exemplars for
// reasons to name (exemplars.go), and notes what the ratings have covered (coverage.go). [FitShared] fits what
// teammates learn from the user (team.go).
package taste

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/ridge"
)

// Result is a fitted model, with what it makes of its own entries.
type Result struct {
	// Taste is nil if no entry is judged.
	Taste *domain.Taste
	// LogOdds has each entry's log odds of a like. Those of a rated alert do not depend on its own rating.
	LogOdds []float64

	kernel     *kernel
	regression ridge.Regression
}

// The variances of the regression, on the scale of thumbs: of a thumb about its prediction, and of the intercept.
const (
	noiseVariance     = 1.2
	interceptVariance = 3.0
)

// Fit fits a model to at least one entry. The judged entries come first, the latest judged first of all.
func Fit(entries []Entry, teammates []domain.SharedTaste) (*Result, error) {
	k := newKernel(entries, teammates)
	r := &Result{kernel: k, LogOdds: make([]float64, len(entries))}
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Origin != domain.Unjudged }) {
		return r, nil
	}
	weights, scores, err := r.regress()
	if err != nil {
		return nil, fmt.Errorf("regressing %d thumbs: %w", len(k.rated), err)
	}
	r.Taste = k.linearModel(weights)
	r.Taste.StopWords = feature.StopWords(ofDocuments(entries, func(d *Document) *feature.Set { return d.set }))
	r.calibrate(scores)
	var exemplarOf map[int]int
	r.Taste.Exemplars, exemplarOf = k.exemplars(r.Taste)
	r.Taste.Coverage = r.coverage(exemplarOf)
	return r, nil
}

// regress returns each entry's weight, and its score as if it were new.
func (r *Result) regress() (weights, scores []float64, err error) {
	k := r.kernel
	presumed := floats.ScaleTo(make([]float64, len(k.entries)), centroidMean, k.centroid.likeness)
	weights = make([]float64, len(k.entries))
	if len(k.rated) == 0 {
		return weights, presumed, nil
	}
	targets := make([]float64, len(k.rated))
	for row, i := range k.rated {
		targets[row] = k.entries[i].Liking - presumed[i]
	}
	amongRated := k.part(k.rated, k.rated)
	r.regression, err = ridge.Fit(amongRated, targets, k.noise(), interceptVariance)
	if err != nil {
		return nil, nil, err
	}
	// The left-out scores come from a second fit, with even noise. In the first, a like has weakened the dislikes near
	// it, and would so raise its own score even when it is left out.
	even, err := ridge.Fit(amongRated, targets, evenNoise(len(k.rated)), interceptVariance)
	if err != nil {
		return nil, nil, err
	}

	for row, i := range k.rated {
		weights[i] = r.regression.Weights[row]
	}
	scores = make([]float64, len(k.entries))
	for i := range scores {
		scores[i] = presumed[i] + floats.Dot(k.values.RawRowView(i), weights)
	}
	for row, i := range k.rated {
		scores[i] = presumed[i] + even.LeftOut[row]
	}
	return weights, scores, nil
}

func evenNoise(ratings int) []float64 { return slices.Repeat([]float64{noiseVariance}, ratings) }

// A dislike is doubted if the nearest thing that the user has rated since is a like, for their taste may have changed.
// Its noise grows with the likeness of the two, to outdatedNoise times the usual at outdatingLikeness. That bound keeps
// one stray like from undoing many dislikes.
const (
	outdatedNoise     = 8
	outdatingLikeness = 0.4
)

// noise returns the variance of each rated entry's thumb about its prediction.
func (k *kernel) noise() []float64 {
	noise := evenNoise(len(k.rated))
	for row, i := range k.rated {
		if k.entries[i].liked() {
			continue
		}
		nearest, likeness := i, 0.0
		for _, later := range k.rated[:row] {
			if c := k.correlation(i, later); c > likeness {
				nearest, likeness = later, c
			}
		}
		if !k.entries[nearest].liked() {
			continue
		}
		outdated := min(likeness/outdatingLikeness, 1)
		noise[row] *= 1 + (outdatedNoise-1)*outdated*outdated
	}
	return noise
}

// correlation is the kernel of two entries, scaled so that each has 1 with itself.
func (k *kernel) correlation(i, j int) float64 {
	lengths := math.Sqrt(k.values.At(i, i) * k.values.At(j, j))
	if !(lengths > 0) {
		return 0
	}
	return k.values.At(i, j) / lengths
}
