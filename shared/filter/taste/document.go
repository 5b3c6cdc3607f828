package taste

import (
	"math"

	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

// Document is an alert or an example as the similarity model sees it.
type Document struct {
	// words has each stem once, valued by the logarithm of its count.
	words []component
	// places has the index of each word, by key.
	places map[uint32]int
	// metadata has length 1, shared equally among the kinds of metadata, so that eight authors weigh as one source.
	metadata []component
	// Vector is nil if the sentence model has not read the text.
	Vector meaning.Vector
}

// component is one value of a sparse vector.
type component struct {
	key   uint32
	value float64
}

// NewDocument takes the words and the metadata from an alert's features.
func NewDocument(set *feature.Set, vector meaning.Vector) *Document {
	words, places := wordsOf(set)
	return &Document{words: words, places: places, metadata: metadataOf(set), Vector: vector}
}

// Key returns the key under which a model weighs a feature.
func Key(f feature.Feature) uint32 {
	if f.Kind == feature.Word {
		return feature.Hash(f.Name[len(feature.Word)+len(":"):])
	}
	return feature.Hash(f.Name)
}

// HasText reports whether there is anything to compare. The model has no opinion of a document without words.
func (d *Document) HasText() bool { return len(d.words) > 0 }

func (d *Document) has(key uint32) bool {
	_, found := d.places[key]
	return found
}

func wordsOf(set *feature.Set) (words []component, places map[uint32]int) {
	most := len(set.TitleTerms) + len(set.SummaryTerms)
	words = make([]component, 0, most)
	places = make(map[uint32]int, most)
	for _, terms := range [][]feature.Term{set.TitleTerms, set.SummaryTerms} {
		for _, term := range terms {
			key := feature.Hash(term.Stem)
			place, seen := places[key]
			if !seen {
				place = len(words)
				places[key] = place
				words = append(words, component{key: key})
			}
			words[place].value++
		}
	}
	for i := range words {
		if words[i].value > 1 { // most words come once, and a logarithm is slow
			words[i].value = 1 + math.Log(words[i].value)
		}
	}
	return words, places
}

func metadataOf(set *feature.Set) []component {
	var shared []feature.Feature
	perKind := map[feature.Kind]int{}
	for _, f := range set.Features {
		// No other alert shares the features that stand for the alert itself.
		if f.Kind != feature.Word && f.Kind != feature.Self && f.Kind != feature.Link {
			shared = append(shared, f)
			perKind[f.Kind]++
		}
	}
	metadata := make([]component, len(shared))
	for i, f := range shared {
		metadata[i] = component{key: Key(f), value: 1 / math.Sqrt(float64(perKind[f.Kind]*len(perKind)))}
	}
	return metadata
}

// weighWords returns the document's TF-IDF vector, of length 1.
func (d *Document) weighWords(rarity func(key uint32) float64) []component {
	weighed := make([]component, len(d.words))
	squares := 0.0
	for i, word := range d.words {
		value := word.value * rarity(word.key)
		weighed[i] = component{key: word.key, value: value}
		squares += value * value
	}
	length := math.Sqrt(squares)
	for i := range weighed {
		weighed[i].value /= length
	}
	return weighed
}

// direction returns the sentence vector at length 1, or nil.
func (d *Document) direction() []float64 {
	floats := d.Vector.Floats()
	if len(floats) != meaning.Dimensions {
		return nil
	}
	values := make([]float64, len(floats))
	for i, value := range floats {
		values[i] = float64(value)
	}
	return values
}
