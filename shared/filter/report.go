package filter

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
)

const (
	maxCandidates  = 300 // tallies read for a report
	maxInfluences  = 8   // of each kind, on each side
	maxSuggestions = 10
	minLopsided    = 8 // ratings
)

// Report tells a user how their filter is doing. It says nothing of any teammate.
type Report struct {
	Threshold float64 `json:"threshold"`
	WarmUp    WarmUp  `json:"warm_up"`
	// Misses is nil while there are too few ratings to tell.
	Misses *Misses `json:"misses,omitempty"`
	// For and Against have the sources, authors and words that count most, strongest first.
	For         []Influence  `json:"for"`
	Against     []Influence  `json:"against"`
	Suggestions []Suggestion `json:"suggestions"`
}

// WarmUp is how far a user has come towards a threshold of their own.
type WarmUp struct {
	Likes  int  `json:"likes"`
	Needed int  `json:"needed"`
	Done   bool `json:"done"`
}

// Influence is a feature with the user's own ratings of it.
type Influence struct {
	// Kind is source, author, host, tag or word.
	Kind feature.Kind `json:"kind"`
	// Value is as a rule would have it, which for a source is its id. Label is for people.
	Value string `json:"value"`
	Label string `json:"label"`
	Up    int64  `json:"up"`
	Down  int64  `json:"down"`
	// Weight is its weight in the relevance model, in log odds.
	Weight float64 `json:"weight"`
}

// Suggestion is a feature rated so lopsidedly that a rule could decide it.
type Suggestion struct {
	Influence
	Action domain.Verdict `json:"action"`
}

// Profile is what a user's latest ratings were about.
type Profile struct {
	user       string
	ratings    []*domain.Rating
	candidates []*candidate
}

type candidate struct {
	Influence
	name  string
	scale scale
	// rated has a bit for each of the profile's ratings that has the feature.
	rated big.Int
	// spellings counts the alerts with each form of a word.
	spellings map[string]*Count
}

// NewProfile finds the features that a user's latest ratings lean on most.
func NewProfile(user string, latest []domain.Rating) *Profile {
	p := &Profile{user: user, ratings: standing(latest)}
	byName, likes := map[string]*candidate{}, 0.0
	for n, r := range p.ratings {
		likes += float64(r.Thumb+1) / 2
		set := feature.Of(r.Alert)
		scales := scalesOf(set)
		for i, f := range set.Features {
			if !slices.Contains([]feature.Kind{feature.Source, feature.Author, feature.Host, feature.Tag, feature.Word}, f.Kind) {
				continue
			}
			c := byName[f.Name]
			if c == nil {
				c = &candidate{Influence: Influence{Kind: f.Kind, Value: f.Value, Label: f.Value}, name: f.Name, scale: scales[i], spellings: map[string]*Count{}}
				if f.Kind == feature.Source {
					c.Label = cmp.Or(r.Alert.SourceTitle, f.Value)
				}
				byName[f.Name], p.candidates = c, append(p.candidates, c)
			}
			c.count(f, r.Thumb)
			c.rated.SetBit(&c.rated, n, 1)
		}
	}
	share := (likes + 1) / float64(len(p.ratings)+2)
	lean := func(c *candidate) float64 {
		n := float64(c.Up + c.Down)
		if c.Kind != feature.Word {
			return math.MaxInt16 * n / (n + 1) * math.Min(1, n-1) // before any word, if rated twice
		}
		return math.Abs(float64(c.Up)-share*n) / math.Sqrt(n+2)
	}
	slices.SortStableFunc(p.candidates, func(a, b *candidate) int { return cmp.Compare(lean(b), lean(a)) })
	p.candidates = p.candidates[:min(len(p.candidates), maxCandidates)]
	return p
}

// count adds a rating, and shows a word in its most frequent form.
func (c *candidate) count(f feature.Feature, thumb domain.Thumb) {
	spelling := c.spellings[f.Value]
	if spelling == nil {
		spelling = &Count{}
		c.spellings[f.Value] = spelling
	}
	if thumb == domain.Up {
		c.Up++
		spelling.Up++
	} else {
		c.Down++
		spelling.Down++
	}
	if shown := c.spellings[c.Value]; f.Kind == feature.Word && spelling.Up+spelling.Down > shown.Up+shown.Down {
		c.Value, c.Label = f.Value, f.Value
	}
}

// Names lists the tallies that Report needs.
func (p *Profile) Names() []string {
	names := []string{Totals}
	for _, c := range p.candidates {
		names = append(names, c.name)
	}
	return names
}

// Report describes the user's filter.
func (p *Profile) Report(tallies domain.Tallies, judge domain.Judge, model domain.UserModel, settings domain.Settings) Report {
	needed := LikesNeeded(settings.MissBudget)
	report := Report{
		Threshold: Threshold(model, judge, settings.MissBudget),
		WarmUp:    WarmUp{min(model.Likes, needed), needed, model.Likes >= needed},
		Misses:    estimateMisses(p.ratings),
		For:       []Influence{}, Against: []Influence{}, Suggestions: []Suggestion{},
	}
	all, _ := Counts(tallies[Totals], p.user)
	var influences []Influence
	var suggested big.Int
	for _, c := range p.candidates {
		t, influence := tallies[c.name], c.Influence
		own, _ := Counts(t, p.user)
		influence.Up, influence.Down = own.Up, own.Down
		influence.Weight = everyone.sums(t).Term(c.scale.team, 1).Mean +
			ownerOf(p.user).sums(t).Term(c.scale.own, 1).Mean + privateOwner(p.user).sums(t).Term(c.scale.own, 1).Mean
		influences = append(influences, influence)
		if action, ok := lopsided(own, all, c.Kind); ok {
			if c.Kind == feature.Word { // a rule matches one form of a word, not its stem
				influence.Up, influence.Down = c.spellings[c.Value].Up, c.spellings[c.Value].Down
			}
			// Words that come together, as in "weekly roundup", would each suggest a rule for the same alerts.
			covered := c.Kind == feature.Word && new(big.Int).AndNot(&c.rated, &suggested).Sign() == 0
			if influence.Up+influence.Down >= minLopsided && !covered {
				suggested.Or(&suggested, &c.rated)
				report.Suggestions = append(report.Suggestions, Suggestion{influence, action})
			}
		}
	}
	slices.SortStableFunc(influences, func(a, b Influence) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	shown := map[*[]Influence]map[feature.Kind]int{&report.For: {}, &report.Against: {}}
	for _, influence := range influences {
		side := &report.For
		if influence.Weight < 0 {
			side = &report.Against
		}
		if math.Abs(influence.Weight) >= minFactor && shown[side][influence.Kind] < maxInfluences {
			shown[side][influence.Kind]++
			*side = append(*side, influence)
		}
	}
	slices.SortStableFunc(report.Suggestions, func(a, b Suggestion) int { return cmp.Compare(b.Up+b.Down, a.Up+a.Down) })
	report.Suggestions = report.Suggestions[:min(len(report.Suggestions), maxSuggestions)]
	return report
}

// lopsided reports whether at least 19 in 20 of a feature's ratings went one way. Among thousands
// of words some do so by chance, so a word's run must also be unlikely at the user's usual rate.
func lopsided(own, all Count, kind feature.Kind) (domain.Verdict, bool) {
	action, most, usual := domain.Deliver, own.Up, all.Up
	if own.Down > own.Up {
		action, most, usual = domain.Hold, own.Down, all.Down
	}
	n := own.Up + own.Down
	chance := math.Pow(float64(usual+1)/float64(all.Up+all.Down+2), float64(most))
	return action, n >= minLopsided && most*20 >= n*19 && (kind != feature.Word || chance < 0.005)
}
