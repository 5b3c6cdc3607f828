package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// sameWording is the cosine of two alerts' sets of words from which they count as copies of one template.
const sameWording = 0.7

// meanWeights returns each entry's weight in the stream's mean, which is zero outside the stream and 1 on average in it.
//
// Copies of one template, such as a bot's, share the weight of one alert. Otherwise the mean of a flooded stream would
// be that template, and all other alerts would seem alike for differing from it.
func meanWeights(entries []Entry, stream []int) []float64 {
	weights := make([]float64, len(entries))
	if len(stream) == 0 {
		return weights
	}
	cosines := newSparseVectors(ofDocuments(pick(entries, stream), (*Document).wordSet)).products()
	isCopy := func(cosine float64) bool { return cosine >= sameWording }
	for row, i := range stream {
		weights[i] = 1 / float64(floats.Count(isCopy, cosines.RawRowView(row)))
	}
	floats.Scale(float64(len(stream))/floats.Sum(weights), weights)
	return weights
}

// wordSet returns a vector of length 1 in which all the document's words weigh the same.
func (d *Document) wordSet() []component {
	set := make([]component, len(d.words))
	value := 1 / math.Sqrt(float64(len(d.words)))
	for i, word := range d.words {
		set[i] = component{key: word.key, value: value}
	}
	return set
}
