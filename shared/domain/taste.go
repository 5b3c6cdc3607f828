package domain

// Taste is a user's similarity model: a linear score with one weight for each word, each dimension of meaning and each
// piece of metadata, and the line that turns the score into a probability. Package filter/taste fits and uses it.
type Taste struct {
	// Words is keyed by the hash of a stem. A word that is not in it has UnknownRarity, and no weight.
	Words         map[uint32]TasteWord `cbor:"1,keyasint,omitempty"`
	UnknownRarity float32              `cbor:"2,keyasint"`
	WordCentre    Centre               `cbor:"3,keyasint"`
	// StopWords has the hashes of the words that are too common in the user's alerts for a reason to cite.
	StopWords map[uint32]bool `cbor:"14,keyasint,omitempty"`

	// MeaningMean is the average sentence vector of the user's alerts. It and MeaningWeights are empty in a model
	// that was fitted on words alone. The weights include what teammates' tastes add.
	MeaningMean    []float32 `cbor:"4,keyasint,omitempty"`
	MeaningWeights []float32 `cbor:"5,keyasint,omitempty"`

	// Metadata has the weights of sources, authors, tags and the like, by the hash of the feature's name.
	Metadata map[uint32]float32 `cbor:"7,keyasint,omitempty"`
	// MetadataCentre is what those weights add to the average alert. It is subtracted from every score.
	MetadataCentre float64 `cbor:"16,keyasint,omitempty"`

	// Raw and Squashed are the scales of the score over the user's alerts, before and after its tails are pulled in.
	Raw      Scale `cbor:"8,keyasint"`
	Squashed Scale `cbor:"9,keyasint"`
	// Offset and Slope turn the standardised score into log odds. StatedWeight scales what the user's stated interests
	// add to those.
	Offset       float64 `cbor:"10,keyasint"`
	Slope        float64 `cbor:"11,keyasint"`
	StatedWeight float64 `cbor:"12,keyasint"`

	// Exemplars are the latest things that the user judged, with which a new alert is compared.
	Exemplars []Exemplar `cbor:"13,keyasint,omitempty"`
	Coverage  Coverage   `cbor:"15,keyasint,omitzero"`
}

// Coverage says what a user's ratings have covered, so that less is held of what they have not.
type Coverage struct {
	// Channels counts the ratings of each source in each kind of language, by a hash of the two.
	Channels map[uint32]int `cbor:"1,keyasint,omitempty"`
	// UsualChannel is how well the channel of a rated alert is covered by the other ratings, on average, from 0 to 1.
	UsualChannel float64 `cbor:"2,keyasint,omitempty"`
	// UsualNearness is the cosine that an alert of low score usually has with the nearest disliked exemplar.
	UsualNearness float64 `cbor:"3,keyasint,omitempty"`
}

// TasteWord is what a Taste knows of one word.
type TasteWord struct {
	_ struct{} `cbor:",toarray"`
	// Rarity is the word's inverse document frequency, Mean is its average TF-IDF value in the user's alerts, and
	// Weight is what one unit of that value adds to the score.
	Rarity float32
	Mean   float32
	Weight float32
}

// Centre has the dot products of the mean word vector with itself and with the weights. With them, an alert's few words
// are scored as if the mean, which has thousands, had been subtracted.
type Centre struct {
	MeanByMean    float64 `cbor:"1,keyasint"`
	MeanByWeights float64 `cbor:"2,keyasint"`
}

// Scale is a mean and a standard deviation.
type Scale struct {
	Mean   float64 `cbor:"1,keyasint"`
	Spread float64 `cbor:"2,keyasint"`
}

// Standardise returns how many standard deviations a value is above the mean.
func (s Scale) Standardise(value float64) float64 { return (value - s.Mean) / s.Spread }

// Exemplar is something that a user has judged.
type Exemplar struct {
	// Title is empty if no reason may name it, because it comes from a private feed.
	Title  string `cbor:"1,keyasint"`
	Origin Origin `cbor:"2,keyasint"`
	// Vector is its sentence vector less the Taste's MeaningMean, if it has one. Keywords has the hashes of its most
	// telling words.
	Vector   []byte   `cbor:"3,keyasint,omitempty"`
	Keywords []uint32 `cbor:"4,keyasint,omitempty"`
	// LatelyMissed is set on an alert that scored under the threshold, and got one of the user's latest thumbs up.
	LatelyMissed bool `cbor:"5,keyasint,omitempty"`
}

// Origin says how a user made a judgement known.
type Origin uint8

// The origins. The values are stored.
const (
	Unjudged Origin = iota
	Disliked
	Liked
	Opened
	Imported // an example
	Stated   // a word or a sentence among the user's interests
)
