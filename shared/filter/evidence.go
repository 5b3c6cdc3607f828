package filter

import (
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/taste"
)

// findings is everything worked out about one alert for one reader.
type findings struct {
	evidence evidence
	context  domain.Context
	// ownRatings is how many ratings the reader has given.
	ownRatings bayes.Counts
	// peers is how many teammates have rated this very alert.
	peers int

	nb, pnb    bayesScore
	cnbLogOdds float64
	relevance  relevance
	stated     statedEvidence
	opinion    taste.Opinion
}

// gather works out every form of evidence.
func (s *Scorer) gather(reading domain.Reading, r Reader, now time.Time) *findings {
	context := feature.ContextOf(feature.TraceOf(s.item.alert, now), r.ID, s.team.Recent)
	f := s.gatherCounted(r, context)
	e := &f.evidence

	f.cnbLogOdds = f.pnb.logOdds
	if len(r.Model.SVM.Members) > 0 {
		f.cnbLogOdds = svmMargin(r.Model.SVM, reading.Opinions)
		e[formCNB] = squash(f.cnbLogOdds)
	}
	peers := s.peers(r.ID)
	f.peers = len(peers)
	e[formPeers] = s.peerEvidence(r.ID, peers)
	if !r.Trend.At.IsZero() {
		e[formMood] = float64(r.Trend.Short) * moodLeft(now.Sub(r.Trend.At))
		e[formTrend] = float64(r.Trend.Long)
	}
	if reading.Words > 0 {
		e[formNovelty] = float64(reading.Novelty)
		e[formLength] = math.Log(float64(reading.Words))
		e[formReadability] = readability(s.team.Model.Readability, reading)
	}

	f.stated = s.item.matchStated(r.Settings.Interests, r.Topics)
	f.stated.addTo(e)
	if t := r.Model.Taste; t != nil && s.item.document().HasText() {
		f.opinion = taste.Score(t, s.item.document())
		e[formSimilarity] = t.Offset + f.opinion.Likeness + t.StatedWeight*f.stated.logOdds()
	}
	e.drop(r.Without)
	if !present(e[formPeers]) {
		f.peers = 0
	}
	return f
}

// countedForms are the forms that come from the tallies, and so change with every rating. gatherCounted works them out.
var countedForms = []int{formNB, formPNB, formRelevance, formHabit, formSource}

// gatherCounted works out the evidence that comes from the tallies of the alert's features.
func (s *Scorer) gatherCounted(r Reader, context domain.Context) *findings {
	own := s.all.Member(r.ID)
	f := &findings{evidence: noEvidence(), context: context, ownRatings: own.Counts()}
	e := &f.evidence

	f.nb, f.pnb = s.naiveBayes(r.ID, context)
	e[formNB] = squash(f.nb.logOdds)
	e[formPNB] = squash(f.pnb.logOdds)

	ratedPrivate := own.Private.Counts.Total() > 0
	f.relevance = s.relevance(r.ID, context, r.Topics, ratedPrivate)
	e[formHabit] = f.relevance.base * f.relevance.prediction.Damping()
	e[formRelevance] = f.relevance.prediction.LogOdds() - e[formHabit]

	e[formSource] = s.sourceLiking()
	return f
}

// squash pulls in the log odds of naive Bayes, which counts related words as if they were independent.
func squash(logOdds float64) float64 { return math.Asinh(logOdds) }

// sourceLiking is how much more the team likes the alert's source than its others, in log odds.
func (s *Scorer) sourceLiking() float64 {
	if len(s.features) == 0 {
		return absent
	}
	source := &s.features[0]
	if s.item.Features()[0].Kind != feature.Source || !source.isRated() {
		return absent
	}
	all := s.all.Team.Counts
	return personalOdds(source.tally.Team.Counts, all) - all.LogOdds()
}

// surfaceMeasures are the inputs of the readability model, centred on ordinary prose.
func surfaceMeasures(r domain.Reading) []float64 {
	return []float64{
		1,
		float64(r.WordLength) - 5,
		math.Log(float64(r.SentenceLength) / 15),
		math.Log(float64(r.Words) / 50),
	}
}

// readability is the probability that a member would call the text readable.
func readability(weights []float64, r domain.Reading) float64 {
	inputs := surfaceMeasures(r)
	if len(weights) != len(inputs) {
		return absent
	}
	return logistic.Sigmoid(floats.Dot(weights, inputs))
}
