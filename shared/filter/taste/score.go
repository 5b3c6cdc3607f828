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
	score := scoreWords(t, d, opinion.Terms[d.set.Metadata:]) - t.MetadataCentre
	for i, c := range d.metadata {
		term := c.value * float64(t.Metadata[c.key])
		opinion.Terms[d.metadataPlaces[i]] = term
		score += term
	}
	opinion.WordsOnly = d.Vector == nil || !hasMeaning(t)
	if !opinion.WordsOnly {
		score += scoreMeaning(t, d.centredDirection(t.MeaningMean))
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

// scoreMeaning takes a centred sentence vector.
func scoreMeaning(t *domain.Taste, centred []float64) float64 {
	score := 0.0
	for i, value := range centred {
		score += value * float64(t.MeaningWeights[i])
	}
	return score
}
