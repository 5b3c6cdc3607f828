// Package taste is the similarity model, which lets the filter rank a user's alerts after a handful of ratings.
//
// An alert is a [Document]: its words, its sentence vector and its metadata. [Fit] compares the user's rated
// alerts, their examples and their latest alerts with each other (kernel.go), regresses the thumbs on those
// likenesses, and boils the result down to a [domain.Taste]. [Score] then needs only that record and the new alert.
// A fit also chooses the alerts whose ratings would teach most (questions.go), and keeps some exemplars for reasons
// to name (exemplars.go).
package taste

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/learn/ridge"
)

// Entry is a document that a fit learns from: one that the user judged, one of their latest alerts, or both.
type Entry struct {
	// Document must have text.
	Document *Document
	// Title is empty if no reason may name the entry.
	Title  string
	Origin domain.Origin
	// Liking, from -1 to 1, is that of a rated alert.
	Liking float64
	// InStream is set on the user's latest alerts, rated or not. They stand for the alerts to come.
	InStream bool
	// Stated is the log odds that the user's stated interests are presumed to add.
	Stated float64
}

func (e Entry) rated() bool {
	return e.Origin == domain.Liked || e.Origin == domain.Opened || e.Origin == domain.Disliked
}

// Result is a fitted model, with what it makes of its own entries.
type Result struct {
	// Taste is nil if no entry is judged.
	Taste *domain.Taste
	// LogOdds has each alert's log odds of a like. Those of a rated alert do not depend on its own rating.
	LogOdds []float64

	kernel     *kernel
	rated      []int
	regression ridge.Regression
}

// The variances of the regression, on the scale of thumbs.
const (
	penalty   = 1.5
	intercept = 3.0
)

// calibrationPriors are those of the offset, the slope and the weight of stated interests. They are what examples
// go by until there are ratings: about a quarter of alerts liked, and a modest power to tell which.
var calibrationPriors = []logistic.Prior{{Mean: -1, Spread: 2}, {Mean: 1, Spread: 1}, {Mean: 1, Spread: 0.5}}

// minSlope keeps the order of the scores when, by chance, the first few ratings speak against it.
const minSlope = 0.1

// maxWords bounds a model to about 110 KB of words, and maxMetadata to 20 KB of metadata.
const (
	maxWords    = 5000
	maxMetadata = 2000
)

// Fit fits a model to at least one entry. The newest judged entries come first.
func Fit(entries []Entry) (*Result, error) {
	r := &Result{kernel: newKernel(entries), LogOdds: make([]float64, len(entries))}
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Origin != domain.Unjudged }) {
		return r, nil
	}
	weights, scores, err := r.regress()
	if err != nil {
		return nil, fmt.Errorf("regressing %d thumbs: %w", len(r.rated), err)
	}
	r.Taste = r.kernel.boilDown(weights)
	r.Taste.Exemplars = r.kernel.exemplars()
	r.calibrate(scores)
	return r, nil
}

// regress returns each entry's weight, and its score as if it were new.
func (r *Result) regress() (weights, scores []float64, err error) {
	k := r.kernel
	presumed := floats.ScaleTo(make([]float64, len(k.entries)), centroidMean, k.byCentroid)
	weights = make([]float64, len(k.entries))
	var targets []float64
	for i, entry := range k.entries {
		if entry.rated() {
			r.rated = append(r.rated, i)
			targets = append(targets, entry.Liking-presumed[i])
		}
	}
	if len(r.rated) == 0 {
		return weights, presumed, nil
	}
	r.regression, err = ridge.Fit(k.part(r.rated, r.rated), targets, penalty, intercept)
	if err != nil {
		return nil, nil, err
	}
	for row, i := range r.rated {
		weights[i] = r.regression.Weights[row]
	}

	scores = make([]float64, len(k.entries))
	for i := range scores {
		scores[i] = presumed[i] + floats.Dot(k.values.RawRowView(i), weights)
	}
	for row, i := range r.rated {
		scores[i] = presumed[i] + r.regression.LeftOut[row]
	}
	return weights, scores, nil
}

// calibrate fits the line from scores to log odds. It depends only on how often alerts of each score were liked, so
// it does not matter how the user chose which ones to rate.
func (r *Result) calibrate(scores []float64) {
	t, k := r.Taste, r.kernel
	t.Raw = scaleOf(pick(scores, k.stream))
	tamed := make([]float64, len(scores))
	for i, score := range scores {
		tamed[i] = tame(t, score)
	}
	t.Tamed = scaleOf(pick(tamed, k.stream))
	t.Tamed.Spread = max(t.Tamed.Spread, minTamedSpread)

	var inputs [][]float64
	var outcomes []float64
	for _, i := range r.rated {
		inputs = append(inputs, []float64{1, t.Tamed.Standardise(tamed[i]), k.entries[i].Stated})
		outcomes = append(outcomes, thumbOutcome(k.entries[i].Origin))
	}
	line := fitLine(inputs, outcomes)
	t.Offset = line[0]
	t.Slope = max(line[1], minSlope)
	t.StatedWeight = max(line[2], 0)
	for i, score := range scores {
		r.LogOdds[i] = t.Offset + likeness(t, score) + t.StatedWeight*k.entries[i].Stated
	}
}

// fitLine gives the slope's prior a heavy tail, by widening it where the ratings pull hard against it. Otherwise
// alerts that are always disliked, such as a bot's, would keep a few percent each, and use up the budget.
func fitLine(inputs [][]float64, outcomes []float64) []float64 {
	const slope, rounds = 1, 3
	priors := slices.Clone(calibrationPriors)
	var line []float64
	for range rounds {
		line = logistic.Fit(inputs, outcomes, priors)
		priors[slope].Spread = max(priors[slope].Spread, line[slope]-priors[slope].Mean)
	}
	return line
}

// minTamedSpread is under the 0.75 that normally distributed scores have. It is reached when nearly all tie.
const minTamedSpread = 0.6

func thumbOutcome(origin domain.Origin) float64 {
	if origin == domain.Disliked {
		return 0
	}
	return 1
}

// boilDown turns the entries' weights into those of words, dimensions of meaning and metadata.
func (k *kernel) boilDown(weights []float64) *domain.Taste {
	coefficients := k.textCoefficients(weights)
	t := &domain.Taste{UnknownRarity: float32(rarityOf(1, len(k.entries)))}

	mean := k.words.mean()
	wordWeights := k.words.weights(coefficients, 1-k.meaningShare)
	t.WordCentre = centreOf(mean, wordWeights)
	t.Words = map[uint32]domain.TasteWord{}
	// Weights are of the order of ten times the means. A common word is kept even with no weight, for its rarity.
	importance := func(i int) float64 { return math.Abs(wordWeights[i]) + 10*mean[i] }
	for _, i := range mostImportant(len(mean), maxWords, importance) {
		key := k.wordVectors.keys[i]
		t.Words[key] = domain.TasteWord{
			Rarity: float32(k.rarity[key]),
			Mean:   float32(mean[i]),
			Weight: float32(wordWeights[i]),
		}
	}

	if k.meaning != nil {
		mean := k.meaning.mean()
		meaningWeights := k.meaning.weights(coefficients, k.meaningShare)
		t.MeaningCentre = centreOf(mean, meaningWeights)
		t.MeaningMean = singlePrecision(mean)
		t.MeaningWeights = singlePrecision(meaningWeights)
	}

	metadataWeights := k.metadata.combine(weights)
	t.Metadata = map[uint32]float32{}
	size := func(i int) float64 { return math.Abs(metadataWeights[i]) }
	for _, i := range mostImportant(len(metadataWeights), maxMetadata, size) {
		if metadataWeights[i] != 0 {
			t.Metadata[k.metadata.keys[i]] = float32(metadataWeight * metadataWeights[i])
		}
	}
	return t
}

func centreOf(mean, weights []float64) domain.Centre {
	return domain.Centre{MeanByMean: floats.Dot(mean, mean), MeanByWeights: floats.Dot(mean, weights)}
}

// mostImportant returns at most limit of the numbers from 0 to n, in no particular order.
func mostImportant(n, limit int, importance func(int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	if n <= limit {
		return order
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(importance(b), importance(a)) })
	return order[:limit]
}

func singlePrecision(values []float64) []float32 {
	single := make([]float32, len(values))
	for i, value := range values {
		single[i] = float32(value)
	}
	return single
}
