package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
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
	// channel is a hash of the source and of the kind of language, which for a source that mixes languages differ.
	channel uint32
	// Vector is nil if the sentence model has not read the text, and unit is then nil too. Otherwise that is the
	// vector at length 1.
	Vector meaning.Vector
	unit   []float64
}

// component is one value of a sparse vector.
type component struct {
	key   uint32
	value float64
}

// NewDocument takes the words and the metadata from an alert's features.
func NewDocument(set *feature.Set, vector meaning.Vector) *Document {
	d := &Document{set: set, words: wordsOf(set), channel: channelOf(set)}
	if unit := vector.Floats(); len(unit) == meaning.Dimensions {
		d.Vector = vector
		d.unit = doublePrecision(unit)
	}
	d.metadata, d.metadataPlaces = metadataOf(set)
	return d
}

// HasText reports whether there is anything to compare. The model has no opinion of a document without words.
func (d *Document) HasText() bool { return len(d.words) > 0 }

func channelOf(set *feature.Set) uint32 {
	source := ""
	if len(set.Features) > 0 && set.Features[0].Kind == feature.Source {
		source = set.Features[0].Name
	}
	return feature.Hash(source + " " + set.LanguageKind())
}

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
func (d *Document) direction() []float64 { return d.unit }

// centredDirection returns the sentence vector less a mean, scaled back to length 1. It is nil if either is missing.
func (d *Document) centredDirection(mean []float32) []float64 {
	if d.unit == nil || len(mean) != len(d.unit) {
		return nil
	}
	centred := make([]float64, len(d.unit))
	for i, value := range d.unit {
		centred[i] = value - float64(mean[i])
	}
	floats.Scale(1/max(math.Sqrt(floats.Dot(centred, centred)), minDistance), centred)
	return centred
}

// centredVector is centredDirection for a model's mean, in the form that is stored.
func (d *Document) centredVector(t *domain.Taste) meaning.Vector {
	centred := d.centredDirection(t.MeaningMean)
	if centred == nil {
		return nil
	}
	return meaning.Quantize(singlePrecision(centred))
}
