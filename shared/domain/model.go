package domain

import "time"

// UserModel is what training fits for one user. The zero value is a new user's. It may take 280 KB, so it is read
// only when its Fit shows a new version. Tags 1 to 4 and 6 were used by format 1.
type UserModel struct {
	// Ranks is set once enough is known of the user's taste to order their alerts, and so to hold some.
	Ranks bool `cbor:"8,keyasint,omitempty"`
	// Thresholds has, in the order of Judges, the threshold for a budget of 0%, 1%, 2% and so on.
	// A list ends where it stops rising.
	Thresholds [4][]float32 `cbor:"5,keyasint"`
	SVM        SVM          `cbor:"7,keyasint,omitzero"`
	// Taste is nil until the user has rated, imported or stated something with words.
	Taste *Taste `cbor:"9,keyasint,omitempty"`
	// TasteShare is the weight of Taste in the score, from 0 to 1. The other evidence has the rest.
	TasteShare float64 `cbor:"10,keyasint,omitempty"`
	// Rescored has, by id, this model's score for each alert of the user's stream. Digests rank by these, and the
	// filter's page uses them to show what another miss budget would hold.
	Rescored map[string]float32 `cbor:"11,keyasint,omitempty"`
	// BudgetShares has, by id, the share of the miss budget that applies to each alert of the stream that is
	// unfamiliar or near a like. The whole budget applies to the others.
	BudgetShares map[string]float32 `cbor:"16,keyasint,omitempty"`
	// Questions are the unrated alerts whose ratings would teach most, best first.
	Questions []string `cbor:"12,keyasint,omitempty"`
	// Answered are the rated alerts that were once among the Questions. The filter chose them, so the next fit takes
	// their thumbs for a fairer sample than those of alerts that the user picked.
	Answered []string `cbor:"15,keyasint,omitempty"`
	// Examples are the ids of the examples that it was fitted on, so that the next fit need not read them all.
	Examples []string `cbor:"13,keyasint,omitempty"`
	// Encoder names the encoder whose vectors it was fitted on. The store sets it.
	Encoder string `cbor:"14,keyasint,omitempty"`
	// Relearning is set by ForThisEncoder on a model that must be fitted again. Reasons then say why nothing is held.
	Relearning bool `cbor:"-"`
}

// Fits says which models a team has. It is small, and is read for every batch of alerts.
type Fits struct {
	// TeamVersion changes whenever the team's model does, so the classify step knows when its copy is out of date.
	// It is zero until the first fit since format 1.
	TeamVersion int64          `cbor:"1,keyasint,omitempty"`
	Users       map[string]Fit `cbor:"2,keyasint,omitempty"`
}

// Fit says what a user's model was fitted on, and so whether it is out of date.
type Fit struct {
	// Version changes whenever the model does.
	Version int64     `cbor:"1,keyasint,omitempty"`
	At      time.Time `cbor:"2,keyasint,omitzero"`
	// Ratings counts the user's ratings at the fit, and Through is the time of the latest of them.
	Ratings Count     `cbor:"3,keyasint,omitzero"`
	Through time.Time `cbor:"4,keyasint,omitzero"`
	// Examples counts the user's examples at the fit.
	Examples int `cbor:"5,keyasint,omitempty"`
	// Stream is how many alerts the fit's stream was sampled from, and StreamFull is set if they were enough to fill
	// it. A model is fitted again when many more alerts have come.
	Stream     int  `cbor:"6,keyasint,omitempty"`
	StreamFull bool `cbor:"7,keyasint,omitempty"`
	// LacksVectors is set if some texts went into the fit without their sentence vectors. The model is fitted again
	// once the encoder is ready.
	LacksVectors bool `cbor:"8,keyasint,omitempty"`
	// Trend is kept up to date after every rating, even when the model is not.
	Trend Trend `cbor:"9,keyasint,omitzero"`
	// Encoder is a copy of UserModel.Encoder, so that an outdated model is noticed without reading it.
	Encoder string `cbor:"10,keyasint,omitempty"`
}

// Count is a number of likes and dislikes.
type Count struct {
	Up   int64 `json:"up" cbor:"1,keyasint"`
	Down int64 `json:"down" cbor:"2,keyasint"`
}

// Total is the number of ratings.
func (c Count) Total() int64 { return c.Up + c.Down }

// Trend sums how far a user's latest ratings fell from what was predicted.
type Trend struct {
	// At is the time of the latest rating.
	At time.Time `cbor:"1,keyasint"`
	// Short covers the last few ratings and Long the last few dozen.
	Short float32 `cbor:"2,keyasint"`
	Long  float32 `cbor:"3,keyasint"`
}

// SVM is a user's collaborative model (CNB): a support vector machine that predicts their thumb from Reading.Opinions.
type SVM struct {
	// Ratings counts the user's ratings when it was built, and Through is the time of the latest of them.
	Ratings int64     `cbor:"1,keyasint"`
	Through time.Time `cbor:"2,keyasint"`
	// Members are the users whose opinions are its inputs. There are none until the user has both liked and
	// disliked something.
	Members []string `cbor:"3,keyasint,omitempty"`
	// Vectors has the support vectors end to end, a signed byte for each member.
	Vectors []byte    `cbor:"4,keyasint,omitempty"`
	Weights []float32 `cbor:"5,keyasint,omitempty"`
	Bias    float32   `cbor:"6,keyasint,omitempty"`
}

// TeamModel is what training fits for a team. The zero value is a new team's. Tag 10 was used by format 2.
type TeamModel struct {
	// Fitted is when training began.
	Fitted time.Time `cbor:"1,keyasint"`
	// Ratings counts the team's ratings at that time.
	Ratings int64 `cbor:"2,keyasint"`
	// Alpha and Beta are the prior of naive Bayes.
	Alpha float64 `cbor:"3,keyasint"`
	Beta  float64 `cbor:"4,keyasint"`
	// Mean and Covariance are the Gaussian over the forms of evidence and the thumb.
	Mean       []float64 `cbor:"5,keyasint,omitempty"`
	Covariance []float64 `cbor:"6,keyasint,omitempty"`
	// Offset and Slope turn the expected thumb into log odds.
	Offset float64 `cbor:"7,keyasint"`
	Slope  float64 `cbor:"8,keyasint"`
	// Readability weighs the surface measures of a text. It is empty until users say what is readable.
	Readability []float64 `cbor:"9,keyasint,omitempty"`
	// PredictsNewcomers is set if the team's ratings have foretold the first ratings of its members. Only then is
	// anything held from a member who has taught the filter little.
	PredictsNewcomers bool `cbor:"11,keyasint,omitempty"`
}
