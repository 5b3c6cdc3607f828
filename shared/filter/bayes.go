package filter

import (
	"math"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
)

// naive is the result of Equation 1 for one user, as log odds with each feature's term.
type naive struct {
	logOdds float64
	terms   []float64
}

// naiveBayes returns NB and PNB. A feature that nobody has rated is skipped: it would only repeat
// the difference between the numbers of likes and dislikes.
func (s *Sheet) naiveBayes(user string, context domain.Context) (nb, pnb naive) {
	public, private := ownerOf(user), privateOwner(user)
	team, secret := everyone.counts(s.totals), private.counts(s.totals)
	own := public.counts(s.totals).Plus(secret)
	nb = naive{team.LogOdds(), make([]float64, len(s.lines))}
	pnb = naive{personalOdds(own, team), make([]float64, len(s.lines))}
	for i := range s.lines {
		l := &s.lines[i]
		counts := public.counts(l.tally)
		if secret.Total() > 0 {
			counts = counts.Plus(private.counts(l.tally))
		}
		if l.counts.Total() > 0 {
			nb.terms[i] = l.likelihood.LogRatio()
		}
		if l.counts.Total()+counts.Total() > 0 {
			pnb.terms[i] = s.prior.Personal(l.likelihood, counts, own).LogRatio()
		}
		nb.logOdds += nb.terms[i]
		pnb.logOdds += pnb.terms[i]
	}
	mine := s.tallies[userTally(user)]
	for o := range contextOwners(context) {
		if counts := o.counts(s.totals); counts.Total() > 0 {
			likelihood := s.prior.Team(counts, team)
			nb.logOdds += likelihood.LogRatio()
			pnb.logOdds += s.prior.Personal(likelihood, o.counts(mine), own).LogRatio()
		}
	}
	return nb, pnb
}

// personalOdds is a user's background log odds. It starts from the team's, worth two ratings.
func personalOdds(own, team bayes.Counts) float64 {
	share := (team.Up + 1) / (team.Total() + 2)
	return math.Log((own.Up + 2*share) / (own.Down + 2*(1-share)))
}

// isMember tells a member's public counters from private and contextual ones.
func isMember(prefix string) bool {
	return prefix != "" && !strings.HasSuffix(prefix, ".") && (prefix[0] < 'A' || prefix[0] > 'Z')
}

// opinions returns every member's PNB on the intrinsic features. It starts each from Equation 4
// with no ratings of any feature, and corrects for the counters that exist, since most do not.
func (s *Sheet) opinions() map[string]int8 {
	gains := map[string]*bayes.Likelihood{}
	weight, shared, rated := s.prior.Alpha+s.prior.Beta, 0.0, 0.0
	each := func(t domain.Tally, visit func(gain *bayes.Likelihood, up bool, n float64)) {
		for counter, n := range t {
			member, kind := counter[:len(counter)-1], counter[len(counter)-1:]
			if n <= 0 || kind != upCounter && kind != downCounter || !isMember(member) {
				continue
			}
			gain := gains[member]
			if gain == nil {
				gain = &bayes.Likelihood{}
				gains[member] = gain
			}
			visit(gain, kind == upCounter, float64(n))
		}
	}
	each(s.totals, func(*bayes.Likelihood, bool, float64) {})
	for i := range s.lines {
		l := &s.lines[i]
		if l.counts.Total() == 0 {
			continue
		}
		shared, rated = shared+l.likelihood.LogRatio(), rated+1
		each(l.tally, func(gain *bayes.Likelihood, up bool, n float64) {
			if up {
				gain.Up += math.Log(1 + n/(l.likelihood.Up*weight))
			} else {
				gain.Down += math.Log(1 + n/(l.likelihood.Down*weight))
			}
		})
	}
	opinions, team := make(map[string]int8, len(gains)), everyone.counts(s.totals)
	for member, gain := range gains {
		own := ownerOf(member).counts(s.totals)
		logOdds := personalOdds(own, team) + shared + gain.Up - gain.Down - rated*math.Log((own.Up+weight)/(own.Down+weight))
		opinions[member] = int8(math.Round(math.MaxInt8 * math.Tanh(logOdds/2)))
	}
	return opinions
}
