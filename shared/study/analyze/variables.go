package analyze

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/internal/text"
	"feedme/shared/study/eval"
)

// Tier is a variable's place in time. Nothing causes what is in an earlier tier.
type Tier int

// Zhang and Callan's five tiers.
const (
	Background Tier = iota + 1
	Criteria
	Scores
	Liking
	Actions
)

func (t Tier) String() string {
	return [...]string{"background", "criteria", "scores", "liking", "actions"}[t-1]
}

// A step is a test condition: the comparison reveals the evidence in this order.
type step int

const (
	sourceStep step = iota
	textStep
	topicStep
	relevanceStep
	otherScoresStep
	actionsStep
	explicitStep
	never
)

var stepNames = [never]string{"source", "text", "topic", "relevance", "other scores", "actions", "explicit"}

type place struct {
	tier Tier
	step step
}

// places has the forms of evidence that the paper has a counterpart of. The rest are other scores.
var places = map[string]place{
	"source":            {Background, sourceStep},
	"length":            {Background, textStep},
	"readability":       {Scores, textStep},
	"novelty":           {Scores, textStep},
	"topic_liking":      {Background, topicStep},
	"topic_familiarity": {Background, topicStep},
	"interests":         {Background, topicStep},
	"relevance":         {Scores, relevanceStep},
	"habit":             {Scores, relevanceStep},
	"similarity":        {Scores, relevanceStep},
}

var criteria = []string{domain.Relevant, domain.Novel, domain.Authoritative, domain.Readable}

const (
	// maxActions keeps the search small, whatever a log has in its feedback.
	maxActions = 12
	// maxValue keeps sums of squares finite.
	maxValue  = 1e15
	minValues = 10
)

// variable is a column of the study, with NaN where a rating has no value.
type variable struct {
	name   string
	place  place
	values []float64
}

// tabulate returns the target, and then every form of evidence and of feedback that the log has.
func tabulate(scored []eval.Scored) []variable {
	var all []variable
	add := func(name string, at place, value func(*eval.Scored) float64) {
		v := variable{name: label(name), place: at, values: make([]float64, len(scored))}
		for i := range scored {
			v.values[i] = value(&scored[i])
		}
		if len(present(v.values)) > 0 {
			all = append(all, v)
		}
	}
	answered := map[string]int{}
	for i := range scored {
		for name := range scored[i].Feedback.Values {
			answered[name]++
		}
	}
	addFeedback := func(name string, at place) {
		delete(answered, name)
		add(name, at, func(s *eval.Scored) float64 {
			if v, ok := s.Feedback.Values[name]; ok {
				return min(max(v, -maxValue), maxValue)
			}
			return math.NaN()
		})
	}

	if 2*answered[domain.Likes] > len(scored) {
		addFeedback(domain.Likes, place{Liking, never})
	} else {
		add("thumb", place{Liking, never}, func(s *eval.Scored) float64 { return float64(s.Rating) })
		addFeedback(domain.Likes, place{Criteria, explicitStep})
	}
	for i, form := range filter.Forms() {
		at := cmp.Or(places[form], place{Scores, otherScoresStep})
		add(form, at, func(s *eval.Scored) float64 { return filter.Evidence(&s.Assessment)[i] })
	}
	for _, name := range criteria {
		addFeedback(name, place{Criteria, explicitStep})
	}
	actions := slices.SortedFunc(maps.Keys(answered), func(a, b string) int {
		return cmp.Or(answered[b]-answered[a], cmp.Compare(a, b))
	})
	for _, name := range actions[:min(len(actions), maxActions)] {
		addFeedback(name, place{Actions, actionsStep})
	}
	return all
}

// label makes a name from the log fit a line of a terminal.
func label(name string) string { return text.Shorten(text.Line(name), 32) }

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

// varies reports whether the first n rows are enough to learn anything of the variable.
func (v variable) varies(n int) bool {
	known := present(v.values[:n])
	return len(known) >= minValues && stat.StdDev(known, nil) > 1e-9*(1+math.Abs(known[0]))
}

// standardise returns the rows, scaled so that over the first n each variable has mean 0 and variance 1.
func standardise(variables []variable, n int) [][]float64 {
	rows := make([][]float64, len(variables[0].values))
	for _, v := range variables {
		mean, spread := stat.MeanStdDev(present(v.values[:n]), nil)
		for i, value := range v.values {
			rows[i] = append(rows[i], (value-mean)/spread)
		}
	}
	return rows
}
