package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// themeShare is the part of two texts' likeness that comes from their having the same neighbours in the stream. The
// rest comes from the texts themselves. It lets a rating speak for a whole theme, which matters most while ratings
// are few.
const themeShare = 0.5

// themes widens the likeness of texts to that of their neighbourhoods.
type themes struct {
	// text has the likeness of every pair of entries' texts, and stream the places of the stream's entries.
	text   *mat.Dense
	stream []int
	// neighbours has, for each entry, its likeness to each of the stream's, times scale.
	neighbours [][]float64
	scale      float64
}

// newThemes leaves out an entry's likeness to itself, since a new alert is not in the stream either.
func newThemes(text *mat.Dense, stream []int) *themes {
	entries, _ := text.Dims()
	t := &themes{text: text, stream: stream, neighbours: make([][]float64, entries)}
	squares := 0.0
	for i := range entries {
		row := make([]float64, len(stream))
		for column, j := range stream {
			if j != i {
				row[column] = text.At(i, j)
			}
		}
		t.neighbours[i] = row
		squares += floats.Dot(row, row)
	}
	// A short stream has no themes to speak of, so its few likenesses are never scaled up to a full share.
	const leastMeanSquare = 0.5
	t.scale = math.Sqrt(themeShare / max(squares/float64(entries), leastMeanSquare))
	for _, row := range t.neighbours {
		floats.Scale(t.scale, row)
	}
	return t
}

// likeness returns that of every pair among the first n entries.
func (t *themes) likeness(n int) *mat.Dense {
	likeness := rowProducts(t.neighbours[:n])
	for i := range n {
		floats.AddScaled(likeness.RawRowView(i), 1-themeShare, t.text.RawRowView(i)[:n])
	}
	return likeness
}

// coefficients takes the weights that a regression on the likeness gave the first entries. It returns how much of
// each entry's text goes into a linear score that predicts the same.
func (t *themes) coefficients(weights []float64) []float64 {
	coefficients := make([]float64, len(t.neighbours))
	for i, weight := range weights {
		coefficients[i] += (1 - themeShare) * weight
		for column, j := range t.stream {
			coefficients[j] += weight * t.neighbours[i][column] * t.scale
		}
	}
	return coefficients
}
