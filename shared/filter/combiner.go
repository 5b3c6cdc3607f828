package filter

import (
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/gaussian"
	"feedme/shared/filter/learn/logistic"
)

// form describes a variable of the Gaussian, and what is assumed of it before any ratings.
type form struct {
	name, label  string
	mean, spread float64
	// shared is its correlation with what the learned models have in common.
	shared float64
	// weight is the log odds of a like that one unit of it adds.
	weight float64
}

var forms = [formCount]form{
	formNB:               {"nb", "the team's ratings", 0, 1, 0.6, 0},
	formPNB:              {"pnb", "your ratings", 0, 1, 0.8, 0.15},
	formCNB:              {"cnb", "similar tastes", 0, 0.8, 0.6, 0.05},
	formRelevance:        {"relevance", "relevance", 0, 1, 0.6, 0.9},
	formHabit:            {"habit", "your share of likes", 0, 1, 0.4, 0.9},
	formPeers:            {"peers", "teammates' thumbs", 0, 0.5, 0, 0.5},
	formMood:             {"mood", "your last few thumbs", 0, 0.5, 0, 0.5},
	formTrend:            {"trend", "your recent thumbs", 0, 0.5, 0, 0.3},
	formSource:           {"source", "the source's standing", 0, 0.7, 0.3, 0},
	formNovelty:          {"novelty", "novelty", 0.8, 0.3, 0, 0},
	formReadability:      {"readability", "readability", 0.8, 0.2, 0, 0.5},
	formLength:           {"length", "length", 3.5, 1.5, 0, 0},
	formTopicLiking:      {"topic_liking", "your liking for the topic", 0, 0.6, 0, 0.7},
	formTopicFamiliarity: {"topic_familiarity", "knowing the topic", 0, 0.6, 0, 0.3},
	formInterests:        {"interests", "your stated interests", 0.1, 0.35, 0, 1.5},
}

// Forms names the forms of evidence that are known when deciding.
func Forms() []string {
	names := make([]string, len(forms))
	for i, f := range forms {
		names[i] = f.name
	}
	return names
}

// The Gaussian's variables are the forms, then how much the user likes the alert, which is what it
// predicts, then what is known only after reading. A team's model keeps the part up to the liking.
const (
	likingVariable = formCount
	keptVariables  = formCount + 1
)

const (
	priorRatings = 200 // what the built-in prior is worth
	priorSlope   = 3.0 // log odds for each unit of the expected liking
	emRounds     = 6
)

// priorNormal is the built-in Gaussian: the forms share one factor, the liking is their weighted
// sum plus noise, and each answer after reading is a noisy echo of the liking.
var priorNormal = func() gaussian.Normal {
	d := gaussian.Independent(keptVariables + len(answers))
	for i, a := range forms {
		d.Mean[i] = a.mean
		withLiking := 0.0
		for j, b := range forms {
			d.Set(i, j, a.spread*b.spread)
			if i != j {
				d.Set(i, j, a.spread*b.spread*a.shared*b.shared)
			}
			withLiking += d.At(i, j) * b.weight / priorSlope
		}
		d.Set(i, likingVariable, withLiking)
	}
	for i, a := range answers {
		for j := range keptVariables + i {
			d.Set(keptVariables+i, j, a.echo*d.At(likingVariable, j))
		}
	}
	return d
}()

var newTeamNormal = priorNormal.Marginal(keptVariables)

// combiner turns evidence into the log odds of a like.
type combiner struct {
	normal        gaussian.Normal
	predictor     *gaussian.Predictor
	offset, slope float64
}

func newCombiner(model domain.TeamModel) *combiner {
	c := &combiner{normal: newTeamNormal, slope: priorSlope}
	if len(model.Mean) == keptVariables && len(model.Covariance) == keptVariables*keptVariables {
		c = &combiner{normal: gaussian.Normal{Mean: model.Mean, Covariance: model.Covariance}, offset: model.Offset, slope: model.Slope}
	}
	c.predictor = c.normal.Predictor(likingVariable)
	return c
}

// combine returns the log odds, and each form's weight in them.
func (c *combiner) combine(values []float64) (logOdds float64, weights evidence, err error) {
	coefficients, err := c.predictor.Weights(values)
	if err != nil {
		return 0, weights, err
	}
	logOdds = c.offset + c.slope*c.normal.Mean[likingVariable]
	for i, w := range coefficients {
		if w != 0 {
			weights[i] = c.slope * w
			logOdds += weights[i] * (values[i] - c.normal.Mean[i])
		}
	}
	return logOdds, weights, nil
}

// fitCombiner fits the Gaussian by EM, and calibrates its expected liking by logistic regression.
func fitCombiner(model *domain.TeamModel, ratings []*domain.Rating) error {
	var rows, inputs [][]float64
	var outcomes []float64
	for _, r := range ratings {
		if r.Assessment != nil {
			rows = append(rows, slices.Concat(Evidence(r.Assessment), afterReading(r)))
			outcomes = append(outcomes, float64(r.Thumb+1)/2)
		}
	}
	normal, err := gaussian.Fit(rows, priorNormal, priorRatings, emRounds)
	if err != nil {
		return err
	}
	normal = normal.Marginal(keptVariables)
	predictor := normal.Predictor(likingVariable)
	for _, row := range rows {
		expected, err := predictor.Predict(row[:formCount])
		if err != nil {
			return err
		}
		inputs = append(inputs, []float64{1, expected})
	}
	line := logistic.Fit(inputs, outcomes, []float64{0, priorSlope}, 4)
	model.Mean, model.Covariance, model.Offset, model.Slope = normal.Mean, normal.Covariance, line[0], math.Max(line[1], 1)
	return nil
}
