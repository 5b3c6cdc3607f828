// Package taste is the similarity model, which lets the filter rank a user's alerts after a handful of ratings.
//
// An alert is a [Document]: its words, its sentence vector and its metadata. [Fit] compares the user's rated alerts,
// examples and stream with each other (kernel.go) and regresses the judgements on those likenesses (regress.go). It
// turns the result into one linear score (linear.go), and fits the line from that score to a probability
// (calibrate.go). [Score] then needs only that [domain.Taste] and the new alert.
//
// Beside the score, a fit chooses the alerts whose ratings would teach most (questions.go), keeps exemplars for
// reasons to name (exemplars.go), and notes what the ratings have covered (coverage.go). The exemplars also
// keep what is near a like from being held (standing.go). [FitShared] fits what teammates learn from the user (team.go).
package taste

import (
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
)

// Result is a fitted model, with what it makes of its own entries.
type Result struct {
	// Taste is nil if no entry is judged.
	Taste *domain.Taste
	// LogOdds has each entry's log odds of a like. Those of a judged entry do not depend on its own judgement.
	LogOdds []float64

	kernel     *kernel
	regression *regression
}

// Fit fits a model to at least one entry. The rated entries come first, the latest rated first of all.
func Fit(entries []Entry, teammates []domain.SharedTaste) (*Result, error) {
	k := newKernel(entries, teammates)
	regression, err := regress(k)
	if err != nil {
		return nil, fmt.Errorf("regressing %d thumbs: %w", len(k.rated), err)
	}
	r := &Result{kernel: k, regression: regression, LogOdds: make([]float64, len(entries))}
	if !slices.ContainsFunc(entries, Entry.judged) {
		return r, nil
	}
	r.Taste = k.linearModel(regression.weights)
	r.Taste.StopWords = feature.StopWords(ofDocuments(entries, func(d *Document) *feature.Set { return d.set }))
	r.calibrate(regression.scores)
	var exemplarOf map[int]int
	r.Taste.Exemplars, exemplarOf = k.exemplars(r.Taste)
	r.Taste.Coverage = r.coverage(exemplarOf)
	return r, nil
}
