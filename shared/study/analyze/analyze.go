// Package analyze repeats the studies of the two papers on a replayed rating log.
// docs/evaluation.md explains how to read them.
//
// Start at [Run]. It turns the replay into columns (variables.go), describes each (describe.go), searches for direct
// links among them, and compares four ways of combining them (compare.go).
package analyze

import (
	"context"
	"fmt"
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/causal"
	"feedme/shared/filter/learn/gaussian"
	"feedme/shared/study/eval"
)

const (
	minRatings = 30
	// significance is the level of the PC algorithm's tests.
	significance = 0.01
	// Every fit starts from one imagined row of unrelated variables, so that twin columns do no harm.
	priorRows = 1
	emRounds  = 200
)

// Study is the result of all the studies.
type Study struct {
	Ratings int `json:"ratings"`
	// Target is what the evidence is to predict: the answer to "likes", or else the thumb.
	Target    string     `json:"target"`
	Strengths []Strength `json:"predictive_strength"`
	Evidence  []Summary  `json:"evidence"`
	Graph     Graph      `json:"graph"`
	// Comparison has the models' correlations with the target on the last third of the log, and
	// Filter that of the filter's own probability, which goes on learning there.
	Comparison []Condition  `json:"comparison"`
	Filter     *Correlation `json:"filter"`
}

// Graph is the structure that the PC algorithm found. Links refer to nodes by their place in the list.
type Graph struct {
	Nodes []Node        `json:"nodes"`
	Links []causal.Link `json:"links"`
}

// Node is a variable of the graph.
type Node struct {
	Name string `json:"name"`
	Tier Tier   `json:"tier"`
}

// Run replays a log, so that each rating has the evidence as it stood before it, and studies the result.
func Run(ctx context.Context, log []eval.Entry, options eval.Options) (*Study, error) {
	if len(log) < minRatings {
		return nil, domain.ErrInvalid.Errorf("the studies need at least %d ratings, and the log has %d",
			minRatings, len(log))
	}
	scored, err := eval.Replay(ctx, log, options)
	if err != nil {
		return nil, err
	}
	all := tabulate(scored)
	split := len(scored) * 2 / 3
	if !all[0].varies(split) {
		return nil, domain.ErrInvalid.Errorf(
			"the first two thirds of the log all have the same %s, so there is nothing to predict", all[0].name)
	}
	study := &Study{Ratings: len(scored), Target: all[0].name, Strengths: strengths(scored), Evidence: summarise(all)}
	usable := slices.DeleteFunc(all, func(v variable) bool { return !v.varies(split) })
	graph, _, err := discover(ctx, usable, standardise(usable, len(scored)))
	if err != nil {
		return nil, fmt.Errorf("search for the causal graph: %w", err)
	}
	study.Graph.Links = graph.Links()
	for _, v := range usable {
		study.Graph.Nodes = append(study.Graph.Nodes, Node{Name: v.name, Tier: v.place.tier})
	}
	study.Comparison, err = compare(ctx, usable, split)
	if err != nil {
		return nil, fmt.Errorf("compare the models: %w", err)
	}
	var scores []float64
	for i := range scored[split:] {
		scores = append(scores, float64(scored[split+i].Assessment.Score))
	}
	study.Filter = correlate(scores, usable[0].values[split:])
	return study, nil
}

// discover fits the complete Gaussian to the rows by EM, and runs the PC algorithm on it.
func discover(ctx context.Context, variables []variable, rows [][]float64) (*causal.Graph, gaussian.Normal, error) {
	normal, err := gaussian.Fit(rows, gaussian.Independent(len(variables)), priorRows, emRounds)
	if err != nil {
		return nil, normal, err
	}
	data := causal.Data{Normal: normal}
	for i, v := range variables {
		together := make([]int, len(variables))
		for _, row := range rows {
			for j := range row {
				if !math.IsNaN(row[i] + row[j]) {
					together[j]++
				}
			}
		}
		data.Tiers = append(data.Tiers, int(v.place.tier))
		data.Together = append(data.Together, together)
	}
	graph, err := causal.Search(ctx, data, significance)
	return graph, normal, err
}
