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
	maxCandidates = 300 // tallies read for a profile
	maxInfluences = 8   // of each kind, on each side
)

// shownKinds are the kinds of feature that mean something to a user.
var shownKinds = []feature.Kind{feature.Source, feature.Author, feature.Host, feature.Tag, feature.Word}

// Influence is a feature with the user's own ratings of it.
type Influence struct {
	Kind feature.Kind
	// Value is as a rule would have it, which for a source is its id. Label is for people.
	Value string
	Label string
	Count domain.Count
	// Weight is its weight in the relevance model, in log odds.
	Weight float64
}

// Profile is what a user's latest ratings were about. It says nothing of any teammate.
type Profile struct {
	user       string
	candidates []*candidate
}

// candidate is a feature of the user's latest ratings.
type candidate struct {
	// feature has a word in its most frequent spelling.
	feature   feature.Feature
	label     string
	variances variances
	count     domain.Count
	// ratings has the places, among the latest ratings, of those with the feature.
	ratings []int
	// spellings counts the ratings of each form of a word.
	spellings map[string]domain.Count
}

// NewProfile finds the features that a user's latest ratings lean on most.
func NewProfile(user string, latest []domain.Rating) *Profile {
	p := &Profile{user: user}
	byName := map[string]*candidate{}
	var all domain.Count
	ratings := withoutWithdrawn(latest)
	sets := make([]*feature.Set, len(ratings))
	for place, r := range ratings {
		sets[place] = feature.Of(r.Alert)
	}
	stopWords := feature.StopWords(sets)
	allFamiliar := func(uint32) bool { return true }
	for place, r := range ratings {
		all = withThumb(all, r.Thumb)
		set := sets[place]
		for i, f := range set.Features {
			if !slices.Contains(shownKinds, f.Kind) || set.MayBeStopWord(i, stopWords, allFamiliar) {
				continue
			}
			c := byName[f.Name]
			if c == nil {
				c = newCandidate(f, variancesOf(set, i), r.Alert)
				byName[f.Name] = c
				p.candidates = append(p.candidates, c)
			}
			c.add(f.Value, r.Thumb, place)
		}
	}
	usualShare := float64(all.Up+1) / float64(all.Total()+2)
	slices.SortStableFunc(p.candidates, func(a, b *candidate) int {
		return cmp.Compare(b.prominence(usualShare), a.prominence(usualShare))
	})
	p.candidates = p.candidates[:min(len(p.candidates), maxCandidates)]
	return p
}

func newCandidate(f feature.Feature, v variances, alert domain.Alert) *candidate {
	c := &candidate{feature: f, label: f.Value, variances: v, spellings: map[string]domain.Count{}}
	if f.Kind == feature.Source {
		c.label = cmp.Or(alert.SourceTitle, f.Value)
	}
	return c
}

func (c *candidate) add(spelling string, thumb domain.Thumb, place int) {
	c.count = withThumb(c.count, thumb)
	c.ratings = append(c.ratings, place)
	c.spellings[spelling] = withThumb(c.spellings[spelling], thumb)
	if c.feature.Kind == feature.Word && c.spellings[spelling].Total() > c.spellings[c.feature.Value].Total() {
		c.feature.Value = spelling
		c.label = spelling
	}
}

// prominence ranks metadata that was rated at least twice before any word, and words by how far their ratings are
// from the user's usual share of likes.
func (c *candidate) prominence(usualShare float64) float64 {
	const beyondAnyWord = 1000
	n := float64(c.count.Total())
	switch {
	case c.feature.Kind == feature.Word:
		return math.Abs(float64(c.count.Up)-usualShare*n) / math.Sqrt(n+2)
	case n >= 2:
		return beyondAnyWord + n
	default:
		return 0
	}
}

// TallyNames lists the tallies that Influences and Suggestions need.
func (p *Profile) TallyNames() []string {
	names := []string{tally.Totals}
	for _, c := range p.candidates {
		names = append(names, c.feature.Name)
	}
	return names
}

func (p *Profile) influence(c *candidate, tallies domain.Tallies) Influence {
	t := tallies[c.feature.Name]
	weight := tally.Team.Sums(t).Term(c.variances.team, 1).Mean +
		tally.Member(p.user).Sums(t).Term(c.variances.own, 1).Mean +
		tally.Private(p.user).Sums(t).Term(c.variances.own, 1).Mean
	return Influence{
		Kind:   c.feature.Kind,
		Value:  c.feature.Value,
		Label:  c.label,
		Count:  tally.OwnCount(t, p.user),
		Weight: weight,
	}
}

// Influences returns the sources, authors and words that count most for and against an alert, strongest first.
func (p *Profile) Influences(tallies domain.Tallies) (inFavour, against []Influence) {
	var all []Influence
	for _, c := range p.candidates {
		all = append(all, p.influence(c, tallies))
	}
	slices.SortStableFunc(all, func(a, b Influence) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return onSide(all, 1), onSide(all, -1)
}

// onSide keeps the first few influences of each kind whose weights have the sign of side.
func onSide(all []Influence, side float64) []Influence {
	var kept []Influence
	perKind := map[feature.Kind]int{}
	for _, influence := range all {
		if influence.Weight*side >= minFactor && perKind[influence.Kind] < maxInfluences {
			perKind[influence.Kind]++
			kept = append(kept, influence)
		}
	}
	return kept
}
