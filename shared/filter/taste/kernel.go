package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

const (
	// fullMetadataWeight is what the same source, authors and tags add to the kernel, where the same text adds 1.
	// Half of it is reached at metadataRatings. With more weight early on, a source would be learned from a
	// handful of thumbs and then outweigh the subject.
	fullMetadataWeight = 0.2
	metadataRatings    = 100
)

// kernel says how alike any two entries are: in their texts and themes, in their metadata, and in what teammates
// would make of them. Every part is a dot product of some vectors of theirs, so a fit comes down to one weight for each
// dimension, and scoring an alert needs none of the entries.
type kernel struct {
	entries []Entry
	// stream and rated are the places of the entries that are in the stream, and of those that are rated.
	stream, rated []int

	// rarity has the inverse document frequency of each word.
	rarity       map[uint32]float64
	wordVectors  *sparseVectors
	words        *space
	meaning      *space // nil without sentence vectors
	meaningShare float64
	themes       *themes

	metadataVectors *sparseVectors
	metadata        *space
	metadataWeight  float64
	team            team

	// values has the kernel of every pair of entries.
	values *mat.Dense
}

func newKernel(entries []Entry, teammates []domain.SharedTaste) *kernel {
	k := &kernel{entries: entries, stream: placesOf(entries, inStream), rated: placesOf(entries, Entry.rated)}
	inMean := meanWeights(entries, k.stream)
	text := k.compareTexts(inMean)
	k.themes = newThemes(text, k.stream)
	k.metadataVectors = newSparseVectors(metadataOfAlerts(entries))
	k.metadata = newSpace(k.metadataVectors, inMean, unscaled)
	k.metadataWeight = fullMetadataWeight * float64(len(k.rated)) / float64(len(k.rated)+metadataRatings)
	k.team = newTeam(teammates, entries, k.stream, k.meaning)

	k.values = k.themes.likeness(len(entries))
	k.values.Add(k.values, rowProducts(k.team.opinions))
	floats.AddScaled(k.values.RawMatrix().Data, k.metadataWeight, k.metadata.products.RawMatrix().Data)
	return k
}

// compareTexts returns the likeness of every pair of texts, by words and by meaning. It takes the [meanWeights].
func (k *kernel) compareTexts(inMean []float64) *mat.Dense {
	k.rarity = rarities(k.entries)
	rarity := func(key uint32) float64 { return k.rarity[key] }
	k.wordVectors = newSparseVectors(ofDocuments(k.entries, func(d *Document) []component { return d.weighWords(rarity) }))
	k.words = newSpace(k.wordVectors, inMean, toUnitLength)

	k.meaningShare = meaningShare(k.entries)
	text := k.words.products
	if k.meaningShare == 0 {
		return text
	}
	k.meaning = newMeaningSpace(k.entries, inMean)
	text.Scale(1-k.meaningShare, text)
	floats.AddScaled(text.RawMatrix().Data, k.meaningShare, k.meaning.products.RawMatrix().Data)
	return text
}

func newMeaningSpace(entries []Entry, inMean []float64) *space {
	directions := denseVectors{rows: ofDocuments(entries, (*Document).direction), dimensions: meaning.Dimensions}
	return newSpace(directions, inMean, toUnitLength)
}

// metadataOfAlerts leaves an example's row empty. It has no source, and would otherwise speak against every source.
func metadataOfAlerts(entries []Entry) [][]component {
	rows := make([][]component, len(entries))
	for i, entry := range entries {
		if !entry.example() {
			rows[i] = entry.Document.metadata
		}
	}
	return rows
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
