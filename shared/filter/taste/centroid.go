package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"feedme/shared/domain"
)

// centroidMetadataWeight is what the same site adds to an alert's likeness to an example, where the same text adds 1.
const centroidMetadataWeight = 0.15

// centroid is the sum of what the user likes. Against the stream's mean that is a direction even with no dislike, and
// it is how examples count without passing for ratings.
type centroid struct {
	// shares has each entry's coefficient in the sum of texts, and metadataShares in the sum of metadata.
	shares, metadataShares []float64
	// likeness has each entry's likeness to the sum of the others, in standard deviations of the stream.
	likeness []float64
}

// newCentroid takes the likeness of every pair of entries, by their texts and by their metadata.
func newCentroid(entries []Entry, stream []int, text, metadata *mat.Dense) centroid {
	counts := countOrigins(entries)
	// Rated likes belong in it only while dislikes are too few for the regression to learn from.
	const likesPerDislike = 3
	likesStrength := max(0, 1-likesPerDislike*float64(counts[domain.Disliked])/float64(max(counts[domain.Liked], 1)))

	n := len(entries)
	c := centroid{shares: make([]float64, n), metadataShares: make([]float64, n), likeness: make([]float64, n)}
	strongest := 0.0
	for i, entry := range entries {
		origin, strength := entry.Origin, 1.0
		if entry.liked() {
			origin, strength = domain.Liked, likesStrength
		}
		if origin == domain.Unjudged || origin == domain.Disliked {
			continue
		}
		// The square root keeps hundreds of examples from drowning a few stated words.
		c.shares[i] = strength / math.Sqrt(float64(counts[origin]))
		strongest = max(strongest, strength)
		if origin == domain.Imported {
			c.metadataShares[i] = centroidMetadataWeight * c.shares[i]
		}
	}
	// Texts are centred already. Metadata is centred here, so that a site counts only for being commoner among the
	// examples than in the stream.
	all := floats.Sum(c.metadataShares)
	for _, i := range stream {
		c.metadataShares[i] -= all / float64(len(stream))
	}

	for i := range entries {
		c.likeness[i] = dotWithout(i, text.RawRowView(i), c.shares) + dotWithout(i, metadata.RawRowView(i), c.metadataShares)
	}
	const leastSpread = 0.05
	scale := strongest / max(scaleOf(pick(c.likeness, stream)).Spread, leastSpread)
	floats.Scale(scale, c.likeness)
	floats.Scale(scale, c.shares)
	floats.Scale(scale, c.metadataShares)
	return c
}

// dotWithout is the dot product of two vectors, less its term at one place.
func dotWithout(place int, a, b []float64) float64 { return floats.Dot(a, b) - a[place]*b[place] }

// weight is what one unit of likeness adds to a score, given the weights of a regression on the kernel.
func (c centroid) weight(weights []float64) float64 {
	return centroidMean + centroidSpread*centroidSpread*floats.Dot(weights, c.likeness)
}
