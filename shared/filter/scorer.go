package filter

import (
	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

// Team is what a team's members share.
type Team struct {
	Judge domain.Judge
	Model domain.TeamModel
	// Tallies has at least those that the work in hand has named.
	Tallies domain.Tallies
	Recent  domain.Recent
}

func (t Team) totals() domain.Tally { return t.Tallies[tally.Totals] }

// Reader is a user to decide for.
type Reader struct {
	ID       string
	Settings domain.Settings
	Model    domain.UserModel
	Trend    domain.Trend
	// Topics are the subscription's.
	Topics []string
	// Shadow delivers everything, and says in the reason what would have been held.
	Shadow bool
	// Seed varies the draw of spot checks between replays of a log.
	Seed string
	// Without names a form of evidence to leave out, for studies of what each is worth.
	Without string
}

// UsesMeaning reports whether the reader's model would score an alert's sentence vector.
func (r Reader) UsesMeaning() bool {
	return r.Model.Taste != nil && len(r.Model.Taste.MeaningWeights) > 0
}

// Scorer is an alert weighed against the team's ratings: the work that all its readers share.
// It is not for concurrent use.
type Scorer struct {
	item   *Item
	team   Team
	totals domain.Tally
	prior  bayes.Prior
	// features has an entry for each of the item's, in order.
	features []weighedFeature
	// combiner is made when first needed.
	combiner *combiner
}

// weighedFeature is what the team knows of one feature.
type weighedFeature struct {
	feature    feature.Feature
	tally      domain.Tally
	teamCounts bayes.Counts
	likelihood bayes.Likelihood
	variances  variances
	teamTerm   logistic.Term
}

// Weigh looks up the alert's features in the tallies that TallyNames listed.
func (it *Item) Weigh(team Team) *Scorer {
	s := &Scorer{item: it, team: team, totals: team.totals(), prior: bayes.DefaultPrior}
	if team.Model.Alpha > 0 {
		s.prior = bayes.Prior{Alpha: team.Model.Alpha, Beta: team.Model.Beta}
	}
	all := tally.Team.Counts(s.totals)
	s.features = make([]weighedFeature, len(it.Features()))
	for i, f := range it.Features() {
		w := &s.features[i]
		w.feature = f
		w.tally = team.Tallies[f.Name]
		w.teamCounts = tally.Team.Counts(w.tally)
		w.likelihood = s.prior.Team(w.teamCounts, all)
		w.variances = variancesOf(it.features, i)
		w.teamTerm = tally.Team.Sums(w.tally).Term(w.variances.team, 1)
	}
	return s
}

// Read works out what is stored once for the alert, whoever receives it.
func (s *Scorer) Read() domain.Reading {
	reading := domain.Reading{Opinions: s.opinions()}
	if set := s.item.features; set.Words > 0 {
		reading.Novelty = float32(feature.Novelty(s.item.signature(), s.team.Recent))
		reading.Words = set.Words
		reading.WordLength = float32(set.WordLength)
		reading.SentenceLength = float32(set.SentenceLength)
	}
	return reading
}
