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

// compare trains on the rows before split and tests on the rest. The target is the first variable.
func compare(ctx context.Context, variables []variable, split int) ([]Condition, error) {
	rows, prior := standardise(variables, split), gaussian.Independent(len(variables))
	train, test := rows[:split], rows[split:]
	graph, complete, err := discover(ctx, variables, train)
	if err != nil {
		return nil, err
	}
	causal, err := graph.Network().Fit(train, prior, priorRows, emRounds)
	if err != nil {
		return nil, err
	}
	// On rows without gaps, conditioning a fitted Gaussian is least squares. The mean of every variable is 0.
	labelled := slices.DeleteFunc(slices.Clone(train), func(row []float64) bool { return math.IsNaN(row[0]) })
	substituted, err := gaussian.Fit(withMeans(labelled), prior, priorRows, 1)
	if err != nil {
		return nil, err
	}

	conditions := []Condition{}
	for at, name := range stepNames {
		c, shown := Condition{Adds: name}, []int{0}
		for i, v := range variables {
			if v.step <= step(at) {
				shown = append(shown, i)
			}
			if v.step == step(at) {
				c.Evidence = append(c.Evidence, v.name)
			}
		}
		if len(c.Evidence) == 0 {
			continue
		}
		// LR_different learns from the shown variables alone, and drops every row that lacks one.
		whole := slices.DeleteFunc(columns(train, shown), func(row []float64) bool { return slices.ContainsFunc(row, math.IsNaN) })
		different, err := gaussian.Fit(whole, gaussian.Independent(len(shown)), priorRows, 1)
		if err != nil {
			return nil, err
		}
		given := hideOthers(test, shown)
		for m, trial := range [len(Models)]struct {
			model gaussian.Normal
			rows  [][]float64
		}{{complete, given}, {causal, given}, {substituted, withMeans(given)}, {different, withMeans(columns(test, shown))}} {
			predictions, err := predict(trial.model, trial.rows)
			if err != nil {
				return nil, err
			}
			c.Models = append(c.Models, Result{Models[m], correlate(predictions, variables[0].values[split:])})
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

func predict(model gaussian.Normal, rows [][]float64) (predictions []float64, err error) {
	predictor, predictions := model.Predictor(0), make([]float64, len(rows))
	for i, row := range rows {
		if predictions[i], err = predictor.Predict(row); err != nil {
			return nil, err
		}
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
