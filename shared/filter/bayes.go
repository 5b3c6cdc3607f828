package filter

import (
	"math"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/tally"
)

// bayesScore is the result of Sen et al.'s Equation 1 for one user, as log odds with each feature's term.
type bayesScore struct {
	logOdds float64
	terms   []float64
}

// naiveBayes returns NB, from the team's ratings, and PNB, from the user's. A feature that nobody has rated is
// skipped: it would only repeat the difference between the numbers of likes and dislikes.
func (s *Scorer) naiveBayes(user string, context domain.Context) (nb, pnb bayesScore) {
	teamTotals := s.all.Team.Counts
	ownTotals := s.all.Member(user).Counts()

	nb = bayesScore{logOdds: teamTotals.LogOdds(), terms: make([]float64, len(s.features))}
	pnb = bayesScore{logOdds: personalOdds(ownTotals, teamTotals), terms: make([]float64, len(s.features))}
	for i := range s.features {
		f := &s.features[i]
		own := f.tally.Member(user).Counts()
		nb.terms[i] = f.logRatio
		if f.isRated() || own.Total() > 0 {
			pnb.terms[i] = s.prior.Personal(f.likelihood, own, ownTotals).LogRatio()
		}
		nb.logOdds += nb.terms[i]
		pnb.logOdds += pnb.terms[i]
	}

	userTally := s.team.Tallies[tally.OfUser(user)]
	for _, bucket := range tally.Buckets(context) {
		counts := bucket.Counts(s.totals)
		if counts.Total() == 0 {
			continue
		}
		likelihood := s.prior.Team(counts, teamTotals)
		nb.logOdds += likelihood.LogRatio()
		pnb.logOdds += s.prior.Personal(likelihood, bucket.Counts(userTally), ownTotals).LogRatio()
	}
	return nb, pnb
}

// personalOdds is the log odds that a user likes any alert. It starts from the team's, which count as two ratings.
func personalOdds(own, team bayes.Counts) float64 {
	share := (team.Up + 1) / (team.Total() + 2)
	return math.Log((own.Up + 2*share) / (own.Down + 2*(1-share)))
}

// opinions returns every member's PNB on the alert's own features, from -127 to 127.
//
// Most members have rated few of an alert's features. So it starts each from Equation 4 with no rating of any
// feature, and then corrects for the counters that exist.
func (s *Scorer) opinions() map[string]int8 {
	priorWeight := s.prior.Alpha + s.prior.Beta
	corrections := make([]float64, len(s.all.Members))
	var teamTerms, ratedFeatures float64
	for i := range s.features {
		f := &s.features[i]
		if !f.isRated() {
			continue
		}
		teamTerms += f.logRatio
		ratedFeatures++
		for _, member := range f.tally.Members {
			place, found := s.all.Find(member.User)
			if !found {
				continue // the totals were read before their first rating
			}
			likes := 1 + member.Public.Counts.Up/(f.likelihood.Up*priorWeight)
			dislikes := 1 + member.Public.Counts.Down/(f.likelihood.Down*priorWeight)
			corrections[place] += math.Log(likes / dislikes)
		}
	}

	opinions := make(map[string]int8, len(s.all.Members))
	for place, member := range s.all.Members {
		own := member.Public.Counts
		if own.Total() == 0 {
			continue
		}
		denominators := ratedFeatures * math.Log((own.Up+priorWeight)/(own.Down+priorWeight))
		logOdds := personalOdds(own, s.all.Team.Counts) + teamTerms + corrections[place] - denominators
		opinions[member.User] = int8(math.Round(math.MaxInt8 * math.Tanh(logOdds/2)))
	}
	return opinions
}
