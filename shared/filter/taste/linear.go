package taste

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
)

// maxWords bounds a model to about 60 KB of words, and maxMetadata to 20 KB of metadata.
const (
	maxWords    = 4000
	maxMetadata = 2000
)

// linearModel turns the weights that a regression on the kernel gave the entries into the weights of words, dimensions
// of meaning and metadata that predict the same.
func (k *kernel) linearModel(weights []float64) *domain.Taste {
	t := &domain.Taste{}
	k.setMetadataWeights(t, weights)
	ofTexts := k.themes.coefficients(weights)
	k.setWordWeights(t, ofTexts)
	if k.meaning != nil {
		meaningWeights := k.meaning.weights(ofTexts, k.meaningShare)
		k.team.addTo(meaningWeights, weights)
		t.MeaningMean = singlePrecision(k.meaning.mean())
		t.MeaningWeights = singlePrecision(meaningWeights)
	}
	return t
}

func (k *kernel) setWordWeights(t *domain.Taste, coefficients []float64) {
	mean := k.words.mean()
	weights := k.words.weights(coefficients, 1-k.meaningShare)
	t.UnknownRarity = float32(rarityOf(1, len(k.entries)))
	t.WordCentre = domain.Centre{MeanByMean: floats.Dot(mean, mean), MeanByWeights: floats.Dot(mean, weights)}
	t.Words = map[uint32]domain.TasteWord{}
	// Weights are of the order of ten times the means. A common word is kept even with no weight, for its rarity.
	importance := func(i int) float64 { return math.Abs(weights[i]) + 10*mean[i] }
	for _, i := range mostImportant(len(mean), maxWords, importance) {
		key := k.wordVectors.keys[i]
		t.Words[key] = domain.TasteWord{
			Rarity: halfPrecision(k.rarity[key]),
			Mean:   halfPrecision(mean[i]),
			Weight: halfPrecision(weights[i]),
		}
	}
}

func (k *kernel) setMetadataWeights(t *domain.Taste, coefficients []float64) {
	weights := k.metadata.weights(coefficients, k.metadataWeight)
	t.MetadataCentre = floats.Dot(k.metadata.mean(), weights)
	t.Metadata = map[uint32]float32{}
	size := func(i int) float64 { return math.Abs(weights[i]) }
	for _, i := range mostImportant(len(weights), maxMetadata, size) {
		if weights[i] != 0 {
			t.Metadata[k.metadataVectors.keys[i]] = float32(weights[i])
		}
	}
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

// halfPrecision rounds to 11 significant bits, which the table stores in two bytes and not four.
func halfPrecision(value float64) float32 {
	const steps = 1 << 11
	fraction, exponent := math.Frexp(value)
	return float32(math.Ldexp(math.Round(fraction*steps)/steps, exponent))
}

func singlePrecision(values []float64) []float32 {
	single := make([]float32, len(values))
	for i, value := range values {
		single[i] = float32(value)
	}
	return single
}

func doublePrecision(values []float32) []float64 {
	double := make([]float64, len(values))
	for i, value := range values {
		double[i] = float64(value)
	}
	return double
}
