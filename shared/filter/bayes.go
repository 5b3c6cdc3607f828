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
	public := tally.Member(user)
	private := tally.Private(user)
	teamTotals := tally.Team.Counts(s.totals)
	privateTotals := private.Counts(s.totals)
	ownTotals := public.Counts(s.totals).Plus(privateTotals)

	nb = bayesScore{logOdds: teamTotals.LogOdds(), terms: make([]float64, len(s.features))}
	pnb = bayesScore{logOdds: personalOdds(ownTotals, teamTotals), terms: make([]float64, len(s.features))}
	for i := range s.features {
		f := &s.features[i]
		own := public.Counts(f.tally)
		if privateTotals.Total() > 0 {
			own = own.Plus(private.Counts(f.tally))
		}
		if f.teamCounts.Total() > 0 {
			nb.terms[i] = f.likelihood.LogRatio()
		}
		if f.teamCounts.Total()+own.Total() > 0 {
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

// personalOdds is a user's background log odds. It starts from the team's, which is worth two ratings.
func personalOdds(own, team bayes.Counts) float64 {
	share := (team.Up + 1) / (team.Total() + 2)
	return math.Log((own.Up + 2*share) / (own.Down + 2*(1-share)))
}

// opinions returns every member's PNB on the alert's own features, from -127 to 127.
//
// Most members have rated few of an alert's features. So it starts each from Equation 4 with no rating of any
// feature, and then corrects for the counters that exist.
func (s *Scorer) opinions() map[string]int8 {
	corrections := map[string]float64{}
	for name, n := range s.totals {
		counter, ok := tally.ParseMemberCounter(name)
		if ok && n > 0 && (counter.Kind == tally.Ups || counter.Kind == tally.Downs) {
			corrections[counter.User] = 0
		}
	}

	priorWeight := s.prior.Alpha + s.prior.Beta
	var teamTerms, ratedFeatures float64
	for i := range s.features {
		f := &s.features[i]
		if f.teamCounts.Total() == 0 {
			continue
		}
		teamTerms += f.likelihood.LogRatio()
		ratedFeatures++
		for name, n := range f.tally {
			counter, ok := tally.ParseMemberCounter(name)
			switch {
			case !ok || n <= 0:
			case counter.Kind == tally.Ups:
				corrections[counter.User] += math.Log(1 + float64(n)/(f.likelihood.Up*priorWeight))
			case counter.Kind == tally.Downs:
				corrections[counter.User] -= math.Log(1 + float64(n)/(f.likelihood.Down*priorWeight))
			}
		}
	}

	teamTotals := tally.Team.Counts(s.totals)
	opinions := make(map[string]int8, len(corrections))
	for member, correction := range corrections {
		own := tally.Member(member).Counts(s.totals)
		denominators := ratedFeatures * math.Log((own.Up+priorWeight)/(own.Down+priorWeight))
		logOdds := personalOdds(own, teamTotals) + teamTerms + correction - denominators
		opinions[member] = int8(math.Round(math.MaxInt8 * math.Tanh(logOdds/2)))
	}
	return opinions
}
