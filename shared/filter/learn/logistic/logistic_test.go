package logistic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestBothWaysRecoverKnownWeights(t *testing.T) {
	truth, chance := []float64{-0.5, 1.5, 0}, rand.New(rand.NewPCG(1, 1))
	var inputs [][]float64
	var outcomes []float64
	sums := make([]Sums, len(truth))
	for range 8000 {
		x, outcome := []float64{1, chance.NormFloat64(), chance.NormFloat64()}, 0.0
		if chance.Float64() < Sigmoid(floats.Dot(truth, x)) {
			outcome = 1
		}
		inputs, outcomes = append(inputs, x), append(outcomes, outcome)
		var p Prediction
		for i := range sums {
			p.Add(sums[i].Term(1, x[i]))
		}
		for i := range sums {
			step := p.Observe(outcome).Step(sums[i].Term(1, x[i]))
			sums[i] = Sums{sums[i].Pull + step.Pull, sums[i].Precision + step.Precision}
		}
	}
	batch := Fit(inputs, outcomes, slices.Repeat([]Prior{{Spread: 1}}, len(truth)))
	for i, want := range truth {
		if online := sums[i].Term(1, 1).Mean; !(math.Abs(online-want) < 0.1 && math.Abs(batch[i]-want) < 0.1) {
			t.Errorf("weight %d is %.3f online and %.3f in a batch, want %v", i, online, batch[i], want)
		}
	}
}

func TestPriorHoldsSeparableDataBack(t *testing.T) {
	// The optimum has w = 2 (1 − sigmoid(w)).
	w := Fit([][]float64{{1}, {-1}}, []float64{1, 0}, []Prior{{Spread: 1}})[0]
	if !(math.Abs(w-2*(1-Sigmoid(w))) < 1e-6) {
		t.Errorf("the weight is %v", w)
	}
}

func TestDoubtDrawsTowardsEvenOdds(t *testing.T) {
	if got := (Prediction{Mean: 2, Variance: 24 / math.Pi}).LogOdds(); math.Abs(got-1) > 1e-12 {
		t.Errorf("log odds %v, want 2/√(1+3)", got)
	}
}
