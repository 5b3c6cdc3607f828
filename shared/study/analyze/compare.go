package analyze

import (
	"context"
	"math"
	"slices"

	"feedme/shared/filter/learn/gaussian"
)

// Models names the ways of combining evidence that Zhang and Callan compare, in the order of Condition.Models.
var Models = [4]string{"GM_complete", "GM_causal", "LR_mean", "LR_different"}

// Condition is a test with some more evidence revealed than in the one before.
type Condition struct {
	Adds     string   `json:"adds"`
	Evidence []string `json:"evidence"`
	Models   []Result `json:"models"`
}

// Result is how well a model's predictions went with the target. It has no correlation if the model
// had too few rows to learn from, or predicted the same for every row.
type Result struct {
	Model       string       `json:"model"`
	Correlation *Correlation `json:"correlation"`
}

// comparison has the rows, and the three models that are fitted once on all the evidence.
type comparison struct {
	train, test [][]float64
	// target has the test rows' values of the first variable, as they were given.
	target                        []float64
	complete, causal, substituted gaussian.Normal
}

// compare trains on the rows before split and tests on the rest. The target is the first variable.
func compare(ctx context.Context, variables []variable, split int) ([]Condition, error) {
	c, err := newComparison(ctx, variables, split)
	if err != nil {
		return nil, err
	}
	conditions := []Condition{}
	for at, name := range stepNames {
		condition := Condition{Adds: name}
		shown := []int{0}
		for i, v := range variables {
			if v.place.step <= step(at) {
				shown = append(shown, i)
			}
			if v.place.step == step(at) {
				condition.Evidence = append(condition.Evidence, v.name)
			}
		}
		if len(condition.Evidence) == 0 {
			continue
		}
		condition.Models, err = c.given(shown)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}

func newComparison(ctx context.Context, variables []variable, split int) (*comparison, error) {
	rows := standardise(variables, split)
	c := &comparison{train: rows[:split], test: rows[split:], target: variables[0].values[split:]}
	graph, complete, err := discover(ctx, variables, c.train)
	if err != nil {
		return nil, err
	}
	c.complete = complete
	prior := gaussian.Independent(len(variables))
	c.causal, err = graph.Network().Fit(c.train, prior, priorRows, emRounds)
	if err != nil {
		return nil, err
	}
	// On rows without gaps, conditioning a fitted Gaussian is least squares. The mean of every variable is 0.
	labelled := slices.DeleteFunc(slices.Clone(c.train), func(row []float64) bool { return math.IsNaN(row[0]) })
	c.substituted, err = gaussian.Fit(withMeans(labelled), prior, priorRows, 1)
	return c, err
}

// given tests each model with only some variables shown.
func (c *comparison) given(shown []int) ([]Result, error) {
	// LR_different learns from the shown variables alone, and drops every row that lacks one.
	hasGap := func(row []float64) bool { return slices.ContainsFunc(row, math.IsNaN) }
	whole := slices.DeleteFunc(columns(c.train, shown), hasGap)
	different, err := gaussian.Fit(whole, gaussian.Independent(len(shown)), priorRows, 1)
	if err != nil {
		return nil, err
	}
	hidden := hideOthers(c.test, shown)
	trials := [len(Models)]struct {
		model gaussian.Normal
		rows  [][]float64
	}{
		{model: c.complete, rows: hidden},
		{model: c.causal, rows: hidden},
		{model: c.substituted, rows: withMeans(hidden)},
		{model: different, rows: withMeans(columns(c.test, shown))},
	}
	var results []Result
	for i, trial := range trials {
		predictions, err := predict(trial.model, trial.rows)
		if err != nil {
			return nil, err
		}
		results = append(results, Result{Model: Models[i], Correlation: correlate(predictions, c.target)})
	}
	return results, nil
}

func predict(model gaussian.Normal, rows [][]float64) ([]float64, error) {
	predictor := model.Predictor(0)
	predictions := make([]float64, len(rows))
	for i, row := range rows {
		prediction, err := predictor.Predict(row)
		if err != nil {
			return nil, err
		}
		predictions[i] = prediction
	}
	return predictions, nil
}

func withMeans(rows [][]float64) [][]float64 {
	filled := make([][]float64, len(rows))
	for i, row := range rows {
		filled[i] = make([]float64, len(row))
		for _, j := range gaussian.Present(row) {
			filled[i][j] = row[j]
		}
	}
	return filled
}

func columns(rows [][]float64, kept []int) [][]float64 {
	narrow := make([][]float64, len(rows))
	for i, row := range rows {
		for _, j := range kept {
			narrow[i] = append(narrow[i], row[j])
		}
	}
	return narrow
}

func hideOthers(rows [][]float64, shown []int) [][]float64 {
	hidden := make([][]float64, len(rows))
	for i, row := range rows {
		hidden[i] = slices.Repeat([]float64{math.NaN()}, len(row))
		for _, j := range shown {
			hidden[i][j] = row[j]
		}
	}
	return hidden
}
