package domain

// Assessment is the model's view of one alert for one user, as it stood when the alert was decided.
type Assessment struct {
	// Score is the probability of a like, according to the model that the team has chosen as its Judge. An alert whose
	// Score is under Threshold is held, unless it is drawn as a spot check.
	Score     float32 `cbor:"1,keyasint"`
	Threshold float32 `cbor:"2,keyasint"`
	// Chance is the probability that the alert had of being delivered: 1 if it passed, and otherwise the share of spot
	// checks. By it, the estimate of misses knows which ratings are a fair sample of what is held.
	Chance float32 `cbor:"3,keyasint"`
	// Scores has every judge's probability, in the order of Judges, so that a team can change its judge.
	Scores [4]float32 `cbor:"4,keyasint"`
	// Evidence has the inputs of the score, such as the team's naive Bayes and the alert's novelty, in thousandths and
	// in the order of filter.Forms. Training reads it. It is empty if nothing was known.
	Evidence []int16 `cbor:"5,keyasint,omitempty"`
	Context  Context `cbor:"6,keyasint"`
	// Features and Forms are the features and the forms of evidence that moved the score most, strongest first.
	Features []Factor `cbor:"7,keyasint,omitempty"`
	Forms    []Factor `cbor:"8,keyasint,omitempty"`
	// Peers is how many teammates had rated the alert.
	Peers int `cbor:"11,keyasint,omitempty"`
	// Ranked is set if the filter knew enough of the user's taste for Score to order their alerts.
	Ranked bool `cbor:"9,keyasint,omitempty"`
	// Newcomer is set if the score rests on teammates' ratings, since the user had given none.
	Newcomer bool `cbor:"10,keyasint,omitempty"`
}

// Judges lists the judges in the order of Assessment.Scores.
var Judges = [4]Judge{JudgeNB, JudgePNB, JudgeCNB, JudgeFeedMe}

// Factor is something that moved a score.
type Factor struct {
	_    struct{} `cbor:",toarray"`
	Name string   `json:"name"`
	// Weight is what it added to the log odds of a like.
	Weight float32 `json:"weight"`
}

// Context says how an alert relates to those that the user was sent just before it, such as how many came from the
// same source in the last minute. It has a bucket from 0 to 3 for each of feature.ContextNames.
type Context [8]uint8

// Reading is what the filter worked out once for an alert, whoever receives it.
type Reading struct {
	// Opinions has each member's personal naive Bayes output, from -127 (dislike) to 127 (like).
	Opinions map[string]int8 `cbor:"1,keyasint,omitempty"`
	// Novelty runs from 0, for a repeat of a recent alert, to 1. It means nothing if Words is zero.
	Novelty float32 `cbor:"2,keyasint,omitempty"`
	// Words, WordLength and SentenceLength are surface measures of the text.
	Words          int     `cbor:"3,keyasint,omitempty"`
	WordLength     float32 `cbor:"4,keyasint,omitempty"`
	SentenceLength float32 `cbor:"5,keyasint,omitempty"`
}
