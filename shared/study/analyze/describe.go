package analyze

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"feedme/shared/filter/feature"
	"feedme/shared/study/eval"
)

// Strength is an attribute's predictive strength (Sen et al., 5.5): the size of the mean rating of
// each of its values, averaged over the values.
type Strength struct {
	Attribute  string  `json:"attribute"`
	Contextual bool    `json:"contextual"`
	Values     int     `json:"values"`
	Strength   float64 `json:"strength"`
	// Shuffled is the strength with the ratings dealt out at random. A value that is rated once
	// scores 1 whatever its rating, so only the excess over this says anything.
	Shuffled float64 `json:"shuffled"`
}

// shuffles is how many deals Shuffled is the mean of.
const shuffles = 10

// attribute lists, for each of its values, the lines of the log that have it.
type attribute struct {
	name       string
	contextual bool
	places     map[string]int
	lines      [][]int
}

// attributesOf lists the attributes that have at least two values, in order of first appearance.
func attributesOf(scored []eval.Scored) []*attribute {
	var attributes []*attribute
	byName := map[string]*attribute{}
	named := func(name string, contextual bool) *attribute {
		if byName[name] == nil {
			byName[name] = &attribute{name: name, contextual: contextual, places: map[string]int{}}
			attributes = append(attributes, byName[name])
		}
		return byName[name]
	}
	for line := range scored {
		for _, f := range scored[line].Item.Features() {
			named(string(f.Kind), false).add(f.Name, line)
		}
		for i, bucket := range scored[line].Assessment.Context {
			named(feature.ContextNames[i], true).add(strconv.Itoa(int(bucket)), line)
		}
	}
	return slices.DeleteFunc(attributes, func(a *attribute) bool { return len(a.lines) < 2 })
}

func (a *attribute) add(value string, line int) {
	place, known := a.places[value]
	if !known {
		place = len(a.lines)
		a.places[value] = place
		a.lines = append(a.lines, nil)
	}
	a.lines[place] = append(a.lines[place], line)
}

func strengths(scored []eval.Scored) []Strength {
	ratings := make([]float64, len(scored))
	for line := range scored {
		ratings[line] = float64(scored[line].Rating)
	}
	attributes := attributesOf(scored)
	found := make([]Strength, len(attributes))
	for i, a := range attributes {
		found[i] = Strength{
			Attribute:  label(a.name),
			Contextual: a.contextual,
			Values:     len(a.lines),
			Strength:   a.strength(ratings),
		}
	}
	chance := rand.New(rand.NewPCG(1, 1))
	for range shuffles {
		chance.Shuffle(len(ratings), func(i, j int) { ratings[i], ratings[j] = ratings[j], ratings[i] })
		for i, a := range attributes {
			found[i].Shuffled += a.strength(ratings) / shuffles
		}
	}
	slices.SortStableFunc(found, func(a, b Strength) int { return cmp.Compare(b.Strength, a.Strength) })
	return found
}

func (a *attribute) strength(ratings []float64) float64 {
	total := 0.0
	for _, lines := range a.lines {
		sum := 0.0
		for _, line := range lines {
			sum += ratings[line]
		}
		total += math.Abs(sum) / float64(len(lines))
	}
	return total / float64(len(a.lines))
}

// Summary describes one form of evidence, as Zhang and Callan's Tables 1 to 5 do.
type Summary struct {
	Name string  `json:"name"`
	Mean float64 `json:"mean"`
	// Spread is the standard deviation.
	Spread float64 `json:"spread"`
	// Correlation is with the target.
	Correlation *Correlation `json:"correlation"`
	Missing     float64      `json:"missing"`
}

func summarise(variables []variable) []Summary {
	summaries := make([]Summary, len(variables))
	for i, v := range variables {
		known := present(v.values)
		mean, variance := stat.PopMeanVariance(known, nil)
		summaries[i] = Summary{
			Name:        v.name,
			Mean:        mean,
			Spread:      math.Sqrt(max(0, variance)),
			Correlation: correlate(v.values, variables[0].values),
			Missing:     1 - float64(len(known))/float64(len(v.values)),
		}
	}
	return summaries
}

// Correlation is Pearson's coefficient with its 95% interval.
type Correlation struct {
	R    float64 `json:"r"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// correlate uses the rows that have both values. It returns nil if they are too few, or if either is constant.
func correlate(a, b []float64) *Correlation {
	var x, y variable
	for i := range a {
		if !math.IsNaN(a[i] + b[i]) {
			x.values = append(x.values, a[i])
			y.values = append(y.values, b[i])
		}
	}
	n := len(x.values)
	if !x.varies(n) || !y.varies(n) {
		return nil
	}
	r := min(max(stat.Correlation(x.values, y.values, nil), -1), 1)
	// Fisher's transformation makes the coefficient's error normal.
	z := math.Atanh(r)
	margin := 1.96 / math.Sqrt(float64(n-3))
	return &Correlation{R: r, Low: math.Tanh(z - margin), High: math.Tanh(z + margin)}
}
