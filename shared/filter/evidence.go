package filter

import (
	"math"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/internal/text"
)

// The forms of evidence known when deciding. Assessments store them in this order: add at the end.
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
	formCount
)

// absent stands for evidence that there is none of.
var absent = math.NaN()

// packedAbsent stands for it in an assessment.
const packedAbsent = math.MinInt16

// evidence has a value for each form.
type evidence [formCount]float64

// pack rounds the evidence to what an assessment stores.
func (e *evidence) pack() []int16 {
	packed := make([]int16, len(e))
	for i, v := range e {
		packed[i] = packedAbsent
		if !math.IsNaN(v) {
			packed[i] = int16(math.Round(1000 * min(max(v, -32), 32)))
		}
	}
	return packed
}

// Evidence returns an assessment's forms of evidence in the order of Forms, with NaN for the absent.
func Evidence(a *domain.Assessment) []float64 {
	values := make([]float64, formCount)
	for i := range values {
		values[i] = unpack(a, i)
	}
	return values
}

func unpack(a *domain.Assessment, form int) float64 {
	if form >= len(a.Evidence) || a.Evidence[form] == packedAbsent {
		return absent
	}
	return float64(a.Evidence[form]) / 1000
}

// squash tames the log odds of naive Bayes, which counts related words as if they were independent.
func squash(logOdds float64) float64 { return math.Asinh(logOdds) }

// findings is everything worked out for one reader.
type findings struct {
	evidence  evidence
	context   domain.Context
	nb, pnb   naive
	cnb       float64 // log odds
	relevance relevance
}

func (s *Sheet) gather(reading domain.Reading, r Reader, now time.Time) *findings {
	f := &findings{context: feature.ContextOf(s.alert, s.trace, r.History, now)}
	e := &f.evidence
	for i := range e {
		e[i] = absent
	}
	f.nb, f.pnb = s.naiveBayes(r.ID, f.context)
	e[formNB], e[formPNB], f.cnb = squash(f.nb.logOdds), squash(f.pnb.logOdds), f.pnb.logOdds
	if len(r.Model.SVM.Members) > 0 {
		f.cnb = margin(r.Model.SVM, reading.Opinions)
		e[formCNB] = squash(f.cnb)
	}
	f.relevance = s.relevance(r.ID, f.context, r.Topics, privateOwner(r.ID).counts(s.totals).Total() > 0)
	e[formHabit] = f.relevance.base * f.relevance.Damping()
	e[formRelevance] = f.relevance.LogOdds() - e[formHabit]
	e[formPeers] = s.hearPeers(r.ID)
	if trend := r.Model.Trend; !trend.At.IsZero() {
		e[formMood], e[formTrend] = float64(trend.Short)*fade(now.Sub(trend.At)), float64(trend.Long)
	}
	if len(s.lines) > 0 && s.lines[0].Kind == feature.Source && s.lines[0].counts.Total() > 0 {
		all := everyone.counts(s.totals)
		e[formSource] = personalOdds(s.lines[0].counts, all) - all.LogOdds()
	}
	if reading.Words > 0 {
		e[formNovelty], e[formLength] = float64(reading.Novelty), math.Log(float64(reading.Words))
		e[formReadability] = readability(s.model.Readability, reading)
	}
	e[formTopicLiking], e[formTopicFamiliarity] = topicViews(r.Settings.Interests.Topics, r.Topics)
	e[formInterests] = s.matchInterests(r.Settings.Interests)
	return f
}

// surface is the input of the readability model, centred on ordinary prose.
func surface(r domain.Reading) []float64 {
	return []float64{1, float64(r.WordLength) - 5, math.Log(float64(r.SentenceLength) / 15), math.Log(float64(r.Words) / 50)}
}

func readability(weights []float64, r domain.Reading) float64 {
	inputs, sum := surface(r), 0.0
	if len(weights) != len(inputs) {
		return absent
	}
	for i, w := range weights {
		sum += w * inputs[i]
	}
	return logistic.Sigmoid(sum)
}

// topicViews averages what the user has stated about the topics, from -1 to 1.
func topicViews(views map[string]domain.TopicView, topics []string) (liking, familiarity float64) {
	var sums, counts [2]float64
	for _, topic := range topics {
		view := views[strings.ToLower(topic)]
		for i, stated := range [2]int{view.Liking, view.Familiarity} {
			if stated > 0 {
				sums[i] += float64(stated-4) / 3
				counts[i]++
			}
		}
	}
	return sums[0] / counts[0], sums[1] / counts[1] // 0/0 is absent
}

// matchInterests is 1 if the alert has a word or an author that the user named, and otherwise 0.
func (it *Item) matchInterests(stated domain.Interests) float64 {
	if len(stated.Words)+len(stated.Authors) == 0 {
		return absent
	}
	wrote := func(name string) bool {
		name = text.Fold(text.Line(name))
		return slices.ContainsFunc(it.alert.Authors, func(author string) bool { return text.Fold(author) == name })
	}
	if slices.ContainsFunc(stated.Words, it.set.Mentions) || slices.ContainsFunc(stated.Authors, wrote) {
		return 1
	}
	return 0
}
