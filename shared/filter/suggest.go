package filter

import (
	"cmp"
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/tally"
)

const (
	maxSuggestions = 10
	minLopsided    = 8 // ratings
)

// Suggestion is a feature rated so lopsidedly that a rule could decide it.
type Suggestion struct {
	Influence Influence
	Action    domain.Verdict
}

// Suggestions returns the features that call for a rule, the most rated first.
func (p *Profile) Suggestions(tallies domain.Tallies) []Suggestion {
	all := tally.OwnCount(tallies[tally.Totals], p.user)
	var suggestions []Suggestion
	covered := map[int]bool{}
	isUncovered := func(rating int) bool { return !covered[rating] }
	for _, c := range p.candidates {
		influence := p.influence(c, tallies)
		action, ok := lopsided(influence.Count, all, influence.Kind)
		if !ok {
			continue
		}
		if influence.Kind == feature.Word {
			influence.Count = c.spellings[influence.Value] // a rule matches one form of a word, not its stem
			// Words that come together, as in "weekly roundup", would each suggest a rule for the same alerts.
			if influence.Count.Total() < minLopsided || !slices.ContainsFunc(c.ratings, isUncovered) {
				continue
			}
		}
		for _, rating := range c.ratings {
			covered[rating] = true
		}
		suggestions = append(suggestions, Suggestion{Influence: influence, Action: action})
	}
	slices.SortStableFunc(suggestions, func(a, b Suggestion) int {
		return cmp.Compare(b.Influence.Count.Total(), a.Influence.Count.Total())
	})
	return suggestions[:min(len(suggestions), maxSuggestions)]
}

// lopsided reports whether at least 19 in 20 of a feature's ratings went one way. Among thousands of words some do
// so by chance, so a word's run must also be unlikely at the user's usual rate.
func lopsided(own, all domain.Count, kind feature.Kind) (domain.Verdict, bool) {
	action, run, usual := domain.Deliver, own.Up, all.Up
	if own.Down > own.Up {
		action, run, usual = domain.Hold, own.Down, all.Down
	}
	if own.Total() < minLopsided || run*20 < own.Total()*19 {
		return action, false
	}
	byChance := math.Pow(float64(usual+1)/float64(all.Total()+2), float64(run))
	return action, kind != feature.Word || byChance < 0.005
}
