package filter

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
)

// How much a caller keeps for deciding.
const (
	// Signatures is how many of the team's latest signatures novelty is measured against.
	Signatures = 36
	// History is how many of a user's latest decisions the contextual attributes look at.
	History = 20
)

// Item is an alert with its features.
type Item struct {
	alert     domain.Alert
	set       *feature.Set
	trace     domain.Trace
	signature domain.Signature
}

// Parse extracts an alert's features.
func Parse(alert domain.Alert) *Item {
	set := feature.Of(alert)
	return &Item{alert, set, feature.TraceOf(alert), set.Signature()}
}

// Features lists what the filter counts of the alert.
func (it *Item) Features() []feature.Feature { return it.set.Features }

// Trace is what a decision on the alert stores for the contextual attributes of later ones.
func (it *Item) Trace() domain.Trace { return it.trace }

// Join adds the alert to the team's latest signatures, which later alerts measure their novelty against.
func (it *Item) Join(recent []domain.Signature) []domain.Signature {
	return prepend(recent, it.signature, Signatures)
}

func prepend[T any](list []T, first T, limit int) []T {
	return slices.Insert(list[:min(len(list), limit-1)], 0, first)
}

// Names lists the tallies needed to decide the alert for the users, each once.
func (it *Item) Names(users ...string) []string {
	names := append(make([]string, 0, 1+len(it.set.Features)+len(users)), Totals)
	for _, f := range it.set.Features {
		names = append(names, f.Name)
	}
	for _, user := range users {
		names = append(names, userTally(user))
	}
	return names
}

// Sheet is an alert weighed against the team's ratings: the work that all its readers share.
// It is not for concurrent use.
type Sheet struct {
	*Item
	tallies  domain.Tallies
	judge    domain.Judge
	model    domain.TeamModel
	prior    bayes.Prior
	combiner *combiner
	totals   domain.Tally
	lines    []line
}

// line is what the team knows of one feature.
type line struct {
	feature.Feature
	tally      domain.Tally
	counts     bayes.Counts
	likelihood bayes.Likelihood
	scale      scale
	team       logistic.Term
}

// Weigh looks up the alert's features in the tallies that Names listed.
func (it *Item) Weigh(tallies domain.Tallies, judge domain.Judge, model domain.TeamModel) *Sheet {
	s := &Sheet{Item: it, tallies: tallies, judge: judge, model: model, prior: bayes.DefaultPrior, totals: tallies[Totals]}
	if model.Alpha > 0 {
		s.prior = bayes.Prior{Alpha: model.Alpha, Beta: model.Beta}
	}
	all, scales := everyone.counts(s.totals), scalesOf(it.set)
	s.lines = make([]line, len(it.set.Features))
	for i, f := range it.set.Features {
		t := tallies[f.Name]
		counts := everyone.counts(t)
		s.lines[i] = line{f, t, counts, s.prior.Team(counts, all), scales[i], everyone.sums(t).Term(scales[i].team, 1)}
	}
	return s
}

// Read works out what is stored once for the alert, given the signatures of the team's latest alerts.
func (s *Sheet) Read(recent []domain.Signature) domain.Reading {
	reading := domain.Reading{Opinions: s.opinions()}
	if s.set.Words > 0 {
		reading.Novelty = float32(feature.Novelty(s.signature, recent))
		reading.Words = s.set.Words
		reading.WordLength, reading.SentenceLength = float32(s.set.WordLength), float32(s.set.SentenceLength)
	}
	return reading
}
