package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

// The parts of the kernel.
const (
	// themeShare goes to the likeness of two texts' neighbours in the stream, and the rest to the texts' own.
	// It lets a rating speak for a whole theme, which matters most while ratings are few.
	themeShare = 0.35
	// metadataWeight is what the same source, authors and tags add, where the same text adds 1.
	metadataWeight = 0.3
	// Before the ratings say otherwise, one standard deviation of likeness to all that the user likes is worth
	// centroidMean on the scale of thumbs, give or take centroidSpread.
	centroidMean   = 0.15
	centroidSpread = 0.1
)

// minSpread is the least standard deviation that a score is divided by.
const minSpread = 0.01

// kernel says how alike any two entries are. Every part of it is a dot product of some vectors of theirs, so a fit
// comes down to one weight for each dimension, and scoring an alert needs none of the entries.
type kernel struct {
	entries []Entry
	// stream lists the entries that are among the user's latest alerts.
	stream []int

	rarity       map[uint32]float64
	wordVectors  *sparseVectors
	words        *space
	meaning      *space // nil without sentence vectors
	meaningShare float64
	metadata     *sparseVectors

	// neighbours has, for each entry, its likeness to each of the stream's, scaled for the theme part.
	neighbours     [][]float64
	neighbourScale float64
	// centroidShares has each entry's coefficient in the centroid of what the user likes, and byCentroid its
	// likeness to that centroid, in standard deviations of the stream.
	centroidShares []float64
	byCentroid     []float64

	// values has the kernel of every pair of entries.
	values *mat.Dense
}

func newKernel(entries []Entry) *kernel {
	k := &kernel{entries: entries}
	for i, entry := range entries {
		if entry.InStream {
			k.stream = append(k.stream, i)
		}
	}
	text := k.compareTexts()
	k.findNeighbours(text)
	k.findCentroid(text)
	k.metadata = newSparseVectors(mapEntries(entries, func(d *Document) []component { return d.metadata }))

	k.values = rowProducts(k.neighbours)
	metadata := k.metadata.products()
	for i := range entries {
		row := k.values.RawRowView(i)
		floats.AddScaled(row, 1-themeShare, text.RawRowView(i))
		floats.AddScaled(row, metadataWeight, metadata.RawRowView(i))
		floats.AddScaled(row, centroidSpread*centroidSpread*k.byCentroid[i], k.byCentroid)
	}
	return k
}

func mapEntries[T any](entries []Entry, of func(*Document) T) []T {
	picked := make([]T, len(entries))
	for i, entry := range entries {
		picked[i] = of(entry.Document)
	}
	return picked
}

// compareTexts returns the likeness of every pair of texts, by words and by meaning.
func (k *kernel) compareTexts() *mat.Dense {
	k.rarity = rarities(k.entries)
	rarity := func(key uint32) float64 { return k.rarity[key] }
	weighed := mapEntries(k.entries, func(d *Document) []component { return d.weighWords(rarity) })
	k.wordVectors = newSparseVectors(weighed)
	k.words = newSpace(k.wordVectors, k.stream)

	k.meaningShare = meaningShare(k.entries)
	text := k.words.cosines
	if k.meaningShare == 0 {
		return text
	}
	directions := mapEntries(k.entries, (*Document).direction)
	k.meaning = newSpace(denseVectors{rows: directions, dimensions: meaning.Dimensions}, k.stream)
	text.Scale(1-k.meaningShare, text)
	floats.AddScaled(text.RawMatrix().Data, k.meaningShare, k.meaning.cosines.RawMatrix().Data)
	return text
}

// rarities returns the inverse document frequency of each word among the entries.
func rarities(entries []Entry) map[uint32]float64 {
	rarity := map[uint32]float64{}
	for _, entry := range entries {
		for _, word := range entry.Document.words {
			rarity[word.key]++
		}
	}
	for key, documents := range rarity {
		rarity[key] = rarityOf(documents, len(entries))
	}
	return rarity
}

// rarityOf is the square root of the usual measure. Centring already discounts common words, and a few hundred
// documents say little of how rare the rare ones are.
func rarityOf(documents float64, of int) float64 {
	return math.Sqrt(1 + math.Log(float64(1+of)/(1+documents)))
}

// meaningShare is the sentence vector's share of the likeness of two texts. Headlines seldom share a word, so it
// is over a half for them. It is about a third for abstracts, of which the encoder reads only the start.
func meaningShare(entries []Entry) float64 {
	words, encoded := 0, 0
	for _, entry := range entries {
		words += len(entry.Document.words)
		if entry.Document.Vector != nil {
			encoded++
		}
	}
	if 2*encoded <= len(entries) {
		return 0
	}
	meanWords := float64(words) / float64(len(entries))
	return 0.3 + 0.35*20/(20+meanWords)
}

// findNeighbours leaves out an entry's likeness to itself, since a new alert is not in the stream either.
func (k *kernel) findNeighbours(text *mat.Dense) {
	k.neighbours = make([][]float64, len(k.entries))
	squares := 0.0
	for i := range k.entries {
		row := make([]float64, len(k.stream))
		for column, j := range k.stream {
			if j != i {
				row[column] = text.At(i, j)
			}
		}
		k.neighbours[i] = row
		squares += floats.Dot(row, row)
	}
	// A short stream has no themes to speak of, so its few likenesses are never scaled up to a full share.
	meanSquare := max(squares/float64(len(k.entries)), 0.5)
	k.neighbourScale = math.Sqrt(themeShare / meanSquare)
	for _, row := range k.neighbours {
		floats.Scale(k.neighbourScale, row)
	}
}

// findCentroid sums what the user likes. Against the stream's mean that is a direction even with no dislike, and
// it is how examples count without passing for ratings.
func (k *kernel) findCentroid(text *mat.Dense) {
	sizes := map[domain.Origin]float64{}
	for _, entry := range k.entries {
		sizes[entry.Origin]++
	}
	// Rated likes belong in it only while dislikes are too few for the regression to learn from.
	likes := sizes[domain.Liked] + sizes[domain.Opened]
	lopsided := max(0, 1-3*sizes[domain.Disliked]/max(likes, 1))
	strengths := map[domain.Origin]float64{
		domain.Imported: 1, domain.Stated: 1, domain.Liked: lopsided, domain.Opened: lopsided,
	}
	strongest := 0.0
	k.centroidShares = make([]float64, len(k.entries))
	for i, entry := range k.entries {
		// The square root keeps hundreds of examples from drowning a few stated words.
		k.centroidShares[i] = strengths[entry.Origin] / math.Sqrt(sizes[entry.Origin])
		strongest = max(strongest, strengths[entry.Origin])
	}

	k.byCentroid = make([]float64, len(k.entries))
	for i := range k.entries {
		itself := text.At(i, i) * k.centroidShares[i]
		k.byCentroid[i] = floats.Dot(text.RawRowView(i), k.centroidShares) - itself
	}
	spread := max(scaleOf(pick(k.byCentroid, k.stream)).Spread, 0.05)
	floats.Scale(strongest/spread, k.byCentroid)
	floats.Scale(strongest/spread, k.centroidShares)
}

// textCoefficients turns the weights of a regression on the kernel into each entry's coefficient in the weights of
// the words and of the meaning.
func (k *kernel) textCoefficients(weights []float64) []float64 {
	coefficients := floats.ScaleTo(make([]float64, len(weights)), 1-themeShare, weights)
	for i, weight := range weights {
		for column, j := range k.stream {
			coefficients[j] += weight * k.neighbours[i][column] * k.neighbourScale
		}
	}
	centroidWeight := centroidMean + centroidSpread*centroidSpread*floats.Dot(weights, k.byCentroid)
	floats.AddScaled(coefficients, centroidWeight, k.centroidShares)
	return coefficients
}

// part returns the kernel's values for some rows and columns, of which there must be at least one each.
func (k *kernel) part(rows, columns []int) *mat.Dense {
	part := mat.NewDense(len(rows), len(columns), nil)
	for a, i := range rows {
		for b, j := range columns {
			part.Set(a, b, k.values.At(i, j))
		}
	}
	return part
}

func pick(values []float64, places []int) []float64 {
	picked := make([]float64, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

// minToScale is how many values it takes to measure a scale.
const minToScale = 5

// scaleOf measures some scores. Too few get a scale that leaves a typical score near zero.
func scaleOf(values []float64) domain.Scale {
	if len(values) < minToScale {
		return domain.Scale{Mean: 0, Spread: 0.3}
	}
	mean, spread := stat.PopMeanStdDev(values, nil)
	if !(spread > minSpread) { // rounding can make the variance of equal values negative
		spread = minSpread
	}
	return domain.Scale{Mean: mean, Spread: spread}
}
