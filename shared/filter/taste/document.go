package taste

import (
	"math"

	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

// Document is an alert or an example as the similarity model sees it.
type Document struct {
	set *feature.Set
	// words has each entry of the set's vocabulary, valued by the logarithm of its count.
	words []component
	// metadata has length 1, shared equally among the kinds of metadata, so that eight authors weigh as one source.
	metadata []component
	// metadataPlaces has the place of each of those among the set's features.
	metadataPlaces []int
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
	d := &Document{set: set, words: wordsOf(set), Vector: vector}
	d.metadata, d.metadataPlaces = metadataOf(set)
	return d
}

// HasText reports whether there is anything to compare. The model has no opinion of a document without words.
func (d *Document) HasText() bool { return len(d.words) > 0 }

func wordsOf(set *feature.Set) []component {
	words := make([]component, len(set.Vocabulary.Entries))
	for i, entry := range set.Vocabulary.Entries {
		words[i] = component{key: entry.Key, value: 1}
		if entry.Count > 1 { // most words come once, and a logarithm is slow
			words[i].value += math.Log(float64(entry.Count))
		}
	}
	return words
}

func metadataOf(set *feature.Set) (metadata []component, places []int) {
	perKind := map[feature.Kind]int{}
	for place, f := range set.Features[:set.Metadata] {
		// No other alert shares the features that stand for the alert itself.
		if f.Kind != feature.Self && f.Kind != feature.Link {
			places = append(places, place)
			perKind[f.Kind]++
		}
	}
	metadata = make([]component, len(places))
	for i, place := range places {
		f := set.Features[place]
		metadata[i] = component{key: feature.Hash(f.Name), value: 1 / math.Sqrt(float64(perKind[f.Kind]*len(perKind)))}
	}
	return metadata, places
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
