package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

// Opinion is what a model makes of a document.
type Opinion struct {
	// Likeness is what the document adds to the model's Offset, in log odds.
	Likeness float64
	// Terms has the part of that which each word and each piece of metadata accounts for, in the order of
	// feature.Set.At.
	Terms []float64
	// WordsOnly is set if the model or the document has no sentence vector.
	WordsOnly bool
}

// Score weighs a document that has text. One that lacks a sentence vector counts as average in meaning.
func Score(t *domain.Taste, d *Document) Opinion {
	opinion := Opinion{Terms: make([]float64, d.set.Len())}
	score := scoreWords(t, d, opinion.Terms[d.set.Metadata:])
	for i, c := range d.metadata {
		term := c.value * float64(t.Metadata[c.key])
		opinion.Terms[d.metadataPlaces[i]] = term
		score += term
	}
	direction := d.direction()
	opinion.WordsOnly = direction == nil || !hasMeaning(t)
	if !opinion.WordsOnly {
		score += scoreMeaning(t, direction)
	}

	opinion.Likeness = likeness(t, score)
	// The terms are scaled as the whole score was, on average, between the stream's mean and here.
	gain := 0.0
	if score != t.Raw.Mean {
		gain = (opinion.Likeness - likeness(t, t.Raw.Mean)) / (score - t.Raw.Mean)
	}
	floats.Scale(gain, opinion.Terms)
	return opinion
}

func hasMeaning(t *domain.Taste) bool {
	return len(t.MeaningWeights) == meaning.Dimensions && len(t.MeaningMean) == meaning.Dimensions
}

// scoreWords notes each word's term as well.
func scoreWords(t *domain.Taste, d *Document, terms []float64) float64 {
	// Each word is looked up once. Its TF-IDF value is scaled to length 1 only at the end.
	var squares, byMean float64
	for i, word := range d.words {
		known, ok := t.Words[word.key]
		if !ok {
			known.Rarity = t.UnknownRarity
		}
		value := word.value * float64(known.Rarity)
		squares += value * value
		byMean += value * float64(known.Mean)
		terms[i] = value * float64(known.Weight)
	}
	length := math.Sqrt(squares)
	distance := distanceFromMean(byMean/length, t.WordCentre.MeanByMean)
	floats.Scale(1/length/distance, terms)
	return floats.Sum(terms) - t.WordCentre.MeanByWeights/distance
}

func scoreMeaning(t *domain.Taste, direction []float64) float64 {
	var byMean, byWeights float64
	for i, value := range direction {
		byMean += value * float64(t.MeaningMean[i])
		byWeights += value * float64(t.MeaningWeights[i])
	}
	return (byWeights - t.MeaningCentre.MeanByWeights) / distanceFromMean(byMean, t.MeaningCentre.MeanByMean)
}

// tame pulls in the tails of a score. A few alerts are far more like the user's likes than the rest, and a straight
// line through those would be too flat where the threshold lies.
func tame(t *domain.Taste, score float64) float64 { return math.Asinh(t.Raw.Standardise(score)) }

// likeness turns a score into log odds, without the offset.
func likeness(t *domain.Taste, score float64) float64 {
	return t.Slope * t.Tamed.Standardise(tame(t, score))
}
