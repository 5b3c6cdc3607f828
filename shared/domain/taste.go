package domain

// Taste is a user's similarity model: what they rated, imported and stated, boiled down to one weight for each
// word, each dimension of meaning and each piece of metadata. Package filter/taste fits and uses it.
type Taste struct {
	// Words is keyed by the hash of a stem. A word that is not in it has UnknownRarity, and no weight.
	Words         map[uint32]TasteWord `cbor:"1,keyasint,omitempty"`
	UnknownRarity float32              `cbor:"2,keyasint"`
	WordCentre    Centre               `cbor:"3,keyasint"`

	// MeaningMean is the average sentence vector of the user's alerts. It and MeaningWeights are empty in a model
	// that was fitted on words alone.
	MeaningMean    []float32 `cbor:"4,keyasint,omitempty"`
	MeaningWeights []float32 `cbor:"5,keyasint,omitempty"`
	MeaningCentre  Centre    `cbor:"6,keyasint"`

	// Metadata has the weights of sources, authors, tags and the like, by the hash of the feature's name.
	Metadata map[uint32]float32 `cbor:"7,keyasint,omitempty"`

	// Raw and Tamed are the scales of the score over the user's alerts, before and after its tails are pulled in.
	Raw   Scale `cbor:"8,keyasint"`
	Tamed Scale `cbor:"9,keyasint"`
	// Offset and Slope turn the standardised score into log odds. StatedWeight is that of the stated interests.
	Offset       float64 `cbor:"10,keyasint"`
	Slope        float64 `cbor:"11,keyasint"`
	StatedWeight float64 `cbor:"12,keyasint"`

	// Exemplars are what a reason may liken an alert to. None comes from a private feed.
	Exemplars []Exemplar `cbor:"13,keyasint,omitempty"`
}

// TasteWord is what a Taste knows of one word.
type TasteWord struct {
	_ struct{} `cbor:",toarray"`
	// Rarity is its inverse document frequency, and Mean its average value in the user's alerts.
	Rarity float32
	Mean   float32
	Weight float32
}

// Centre has the two products that let a vector be scored as if the mean had been subtracted from it.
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

// Exemplar is something that a user has judged, kept so that a reason can name it.
type Exemplar struct {
	Title  string `cbor:"1,keyasint"`
	Origin Origin `cbor:"2,keyasint"`
	// Vector is its sentence vector, if it has one. Keywords has the hashes of its most telling words.
	Vector   []byte   `cbor:"3,keyasint,omitempty"`
	Keywords []uint32 `cbor:"4,keyasint,omitempty"`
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
