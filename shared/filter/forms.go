package filter

import (
	"math"

	"feedme/shared/domain"
)

// The forms of evidence that are known when deciding. Assessments store them in this order: add at the end.
const (
	formNB = iota
	formPNB
	formCNB
	formRelevance
	formHabit
	formPeers
	formMood
	formTrend
	formSource
	formNovelty
	formReadability
	formLength
	formTopicLiking
	formTopicFamiliarity
	formInterests
	formSimilarity
	formCount
)

// gaussianForms is how many of the forms the Gaussian combines. Similarity is calibrated for each user, and is
// blended in afterwards.
const gaussianForms = formSimilarity

// form describes a form of evidence, and what the Gaussian assumes of it before any ratings.
type form struct {
	name string
	// label is for a reason.
	label        string
	mean, spread float64
	// shared is how strongly it goes with the other forms. Two forms are assumed to correlate by the product of theirs.
	shared float64
	// weight is the log odds of a like that one unit of it adds.
	weight float64
}

var forms = [formCount]form{
	formNB:               {name: "nb", label: "the team's ratings", spread: 1, shared: 0.6},
	formPNB:              {name: "pnb", label: "your ratings", spread: 1, shared: 0.8, weight: 0.15},
	formCNB:              {name: "cnb", label: "similar tastes", spread: 0.8, shared: 0.6, weight: 0.05},
	formRelevance:        {name: "relevance", label: "relevance", spread: 1, shared: 0.6, weight: 0.9},
	formHabit:            {name: "habit", label: "your share of likes", spread: 1, shared: 0.4, weight: 0.9},
	formPeers:            {name: "peers", label: "teammates' reactions", spread: 0.5, weight: 0.5},
	formMood:             {name: "mood", label: "your last few thumbs", spread: 0.5, weight: 0.5},
	formTrend:            {name: "trend", label: "your recent thumbs", spread: 0.5, weight: 0.3},
	formSource:           {name: "source", label: "ratings of this source", spread: 0.7, shared: 0.3},
	formNovelty:          {name: "novelty", label: "novelty", mean: 0.8, spread: 0.3},
	formReadability:      {name: "readability", label: "readability", mean: 0.8, spread: 0.2, weight: 0.5},
	formLength:           {name: "length", label: "length", mean: 3.5, spread: 1.5},
	formTopicLiking:      {name: "topic_liking", label: "your liking for the topic", spread: 0.6, weight: 0.7},
	formTopicFamiliarity: {name: "topic_familiarity", label: "knowing the topic", spread: 0.6, weight: 0.3},
	formInterests:        {name: "interests", label: "your stated interests", mean: 0.1, spread: 0.35, weight: 1.5},
	formSimilarity:       {name: "similarity", label: "its subject"},
}

// Forms names the forms of evidence that are known when deciding.
func Forms() []string {
	names := make([]string, len(forms))
	for i, f := range forms {
		names[i] = f.name
	}
	return names
}

// evidence has a value for each form.
type evidence [formCount]float64

// absent stands for evidence that there is none of.
var absent = math.NaN()

func present(value float64) bool { return !math.IsNaN(value) }

func noEvidence() evidence {
	var e evidence
	for i := range e {
		e[i] = absent
	}
	return e
}

// drop makes the form of that name absent, if there is one.
func (e *evidence) drop(name string) {
	for i := range forms {
		if forms[i].name == name {
			e[i] = absent
		}
	}
}

// An assessment stores evidence in thousandths.
const (
	packedUnit   = 1000
	packedLimit  = 32
	packedAbsent = math.MinInt16
)

func (e *evidence) pack() []int16 {
	packed := make([]int16, len(e))
	for i, value := range e {
		packed[i] = packedAbsent
		if present(value) {
			packed[i] = int16(math.Round(packedUnit * min(max(value, -packedLimit), packedLimit)))
		}
	}
	return packed
}

// unpack returns an assessment's evidence. Forms that were added after it was stored are absent.
func unpack(a *domain.Assessment) evidence {
	e := noEvidence()
	for i, packed := range a.Evidence[:min(len(a.Evidence), len(e))] {
		if packed != packedAbsent {
			e[i] = float64(packed) / packedUnit
		}
	}
	return e
}

// hasEvidence reports whether anything was known when an assessment was made. It may be nil.
func hasEvidence(a *domain.Assessment) bool { return a != nil && len(a.Evidence) > 0 }

// Evidence returns an assessment's forms of evidence in the order of Forms, with NaN for the absent.
func Evidence(a *domain.Assessment) []float64 {
	e := unpack(a)
	return e[:]
}
