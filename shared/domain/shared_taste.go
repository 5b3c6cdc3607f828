package domain

// SharedTaste is what a member's ratings teach their teammates: the direction in meaning that the member likes.
// It is fitted on alerts of shared sources alone, so private feeds, examples and stated interests never reach it.
type SharedTaste struct {
	User string `cbor:"1,keyasint"`
	// Encoder names the encoder whose vectors it was fitted on. The store sets it.
	Encoder string `cbor:"2,keyasint"`
	// Direction is stored as a sentence vector is. An alert's score is its centred vector's cosine with it.
	Direction []byte `cbor:"3,keyasint"`
	// Rated has the hash of the id of each alert that it was fitted on, in ascending order.
	Rated []uint32 `cbor:"4,keyasint"`
}
