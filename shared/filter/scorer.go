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
	// Tallies has the stored tallies of the totals, of the users to decide for, and of the teammates who have rated
	// the alerts. Features has the totals and the tallies of the alerts' features, sorted out by owner.
	Tallies  domain.Tallies
	Features tally.Features
	Recent   domain.Recent
}

func (t Team) totals() domain.Tally { return t.Tallies[tally.Totals] }

// Reader is a user whom an alert is scored for, with their model. It has nothing to do with a feed reader.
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
func (r Reader) UsesMeaning() bool { return usesMeaning(r.Model) }

// Scorer is an alert weighed against the team's ratings: the work that all its readers share.
// It is not for concurrent use.
type Scorer struct {
	item   *Item
	team   Team
	totals domain.Tally
	// all is the same as totals, sorted out by owner.
	all   *tally.Feature
	prior bayes.Prior
	// features has an entry for each of the item's, in order.
	features []weighedFeature
	// combiner is made when first needed.
	combiner *combiner
}

// weighedFeature is what the team knows of one feature.
type weighedFeature struct {
	tally      *tally.Feature
	likelihood bayes.Likelihood
	// logRatio is the feature's term in NB. It is zero if nobody has rated the feature.
	logRatio  float64
	variances variances
	teamTerm  logistic.Term
}

func (w *weighedFeature) isRated() bool { return w.tally.Team.Counts.Total() > 0 }

// Weigh looks up the alert's features in the tallies that TallyNames listed.
func (it *Item) Weigh(team Team) *Scorer {
	s := &Scorer{item: it, team: team, totals: team.totals(), prior: bayes.DefaultPrior}
	s.all = team.Features.Named(tally.Totals)
	if team.Model.Alpha > 0 {
		s.prior = bayes.Prior{Alpha: team.Model.Alpha, Beta: team.Model.Beta}
	}
	s.features = make([]weighedFeature, len(it.Features()))
	for i, f := range it.Features() {
		w := &s.features[i]
		w.tally = team.Features.Named(f.Name)
		w.likelihood = s.prior.Team(w.tally.Team.Counts, s.all.Team.Counts)
		if w.isRated() {
			w.logRatio = w.likelihood.LogRatio()
		}
		w.variances = variancesOf(it.features, i)
		w.teamTerm = w.tally.Team.Sums.Term(w.variances.team, 1)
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
