package filter

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/gaussian"
	"feedme/shared/filter/learn/logistic"
)

// The Gaussian's variables are the forms, then how much the user likes the alert, which is what it predicts, then
// what is known only after reading. A team's model keeps the part up to the liking.
const (
	likingVariable = gaussianForms
	keptVariables  = gaussianForms + 1
)

const (
	priorRatings = 200 // what the built-in prior is worth
	priorSlope   = 3.0 // log odds for each unit of the expected liking
	emRounds     = 6
)

var (
	priorNormal   = makePriorNormal()
	newTeamNormal = priorNormal.Marginal(keptVariables)
)

// makePriorNormal returns the built-in Gaussian: the forms share one factor, the liking is their weighted sum plus
// noise, and each answer after reading is a noisy echo of the liking.
func makePriorNormal() gaussian.Normal {
	normal := gaussian.Independent(keptVariables + len(answers))
	for i, a := range forms[:gaussianForms] {
		normal.Mean[i] = a.mean
		withLiking := 0.0
		for j, b := range forms[:gaussianForms] {
			correlation := a.shared * b.shared
			if i == j {
				correlation = 1
			}
			normal.Set(i, j, a.spread*b.spread*correlation)
			withLiking += normal.At(i, j) * b.weight / priorSlope
		}
		normal.Set(i, likingVariable, withLiking)
	}
	for i, answer := range answers {
		for j := range keptVariables + i {
			normal.Set(keptVariables+i, j, answer.correlation*normal.At(likingVariable, j))
		}
	}
	return normal
}

// combiner turns the forms of evidence, but for similarity, into the log odds of a like.
type combiner struct {
	normal        gaussian.Normal
	predictor     *gaussian.Predictor
	offset, slope float64
}

func newCombiner(model domain.TeamModel) *combiner {
	c := &combiner{normal: newTeamNormal, slope: priorSlope}
	if len(model.Mean) == keptVariables && len(model.Covariance) == keptVariables*keptVariables {
		c.normal = gaussian.Normal{Mean: model.Mean, Covariance: model.Covariance}
		c.offset = model.Offset
		c.slope = model.Slope
	}
	c.predictor = c.normal.Predictor(likingVariable)
	return c
}

// combination is the Gaussian's verdict on some evidence.
type combination struct {
	logOdds float64
	// weights has the log odds that one unit of each form adds. parts has what each form added for this alert: its
	// weight times its distance from its mean.
	weights, parts evidence
}

func (c *combiner) combine(e evidence) (combination, error) {
	coefficients, err := c.predictor.Weights(e[:gaussianForms])
	if err != nil {
		return combination{}, err
	}
	result := combination{logOdds: c.offset + c.slope*c.normal.Mean[likingVariable]}
	for i, coefficient := range coefficients {
		if coefficient == 0 {
			continue
		}
		result.weights[i] = c.slope * coefficient
		result.parts[i] = result.weights[i] * (e[i] - c.normal.Mean[i])
		result.logOdds += result.parts[i]
	}
	return result, nil
}

// fitCombiner fits the Gaussian by EM, and calibrates its expected liking by logistic regression.
func fitCombiner(model *domain.TeamModel, ratings []*domain.Rating) error {
	var rows [][]float64
	var outcomes []float64
	for _, r := range ratings {
		if teachesWeights(r) {
			rows = append(rows, slices.Concat(Evidence(r.Assessment)[:gaussianForms], afterReading(r)))
			outcomes = append(outcomes, thumbOutcome(r))
		}
	}
	normal, err := gaussian.Fit(rows, priorNormal, priorRatings, emRounds)
	if err != nil {
		return err
	}
	normal = normal.Marginal(keptVariables)

	predictor := normal.Predictor(likingVariable)
	inputs := make([][]float64, len(rows))
	for i, row := range rows {
		expected, err := predictor.Predict(row[:gaussianForms])
		if err != nil {
			return err
		}
		inputs[i] = []float64{1, expected}
	}
	line := logistic.Fit(inputs, outcomes, []logistic.Prior{{Mean: 0, Spread: 0.5}, {Mean: priorSlope, Spread: 0.5}})

	model.Mean = normal.Mean
	model.Covariance = normal.Covariance
	model.Offset = line[0]
	model.Slope = max(line[1], 1)
	return nil
}
