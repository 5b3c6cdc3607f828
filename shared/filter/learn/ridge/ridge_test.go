package ridge

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func linearKernel(xs []float64) *mat.Dense {
	var kernel mat.Dense
	column := mat.NewVecDense(len(xs), xs)
	kernel.Outer(1, column, column)
	return &kernel
}

func problem(xs, targets, intercept []float64, noise float64) Problem {
	return Problem{Kernel: linearKernel(xs), Targets: targets, Noise: slices.Repeat([]float64{noise}, len(xs)), Intercept: intercept}
}

func TestLeftOutEqualsARefitWithoutTheRow(t *testing.T) {
	xs := []float64{-2, -0.5, 0.3, 1, 2.5}
	targets := []float64{-1, 1, -1, 1, 1}
	intercept := []float64{2, 2, 2, 0.5, 0}
	all, err := problem(xs, targets, intercept, 1.5).Fit()
	if err != nil {
		t.Fatal(err)
	}
	for i, x := range xs {
		others := func(values []float64) []float64 { return slices.Delete(slices.Clone(values), i, i+1) }
		without, err := problem(others(xs), others(targets), others(intercept), 1.5).Fit()
		if err != nil {
			t.Fatal(err)
		}
		want := floats.Dot(without.Weights, others(xs)) * x
		if math.Abs(all.LeftOut[i]-want) > 1e-9 {
			t.Errorf("row %d: got %v, want %v", i, all.LeftOut[i], want)
		}
	}
}

func TestTheLikelihoodPrefersTheNoiseThatTheTargetsHave(t *testing.T) {
	xs := []float64{-3, -2, -1, 1, 2, 3}
	gainFromNoise := func(targets []float64) float64 {
		var likelihoods []float64
		for _, noise := range []float64{0.1, 10} {
			likelihood, err := problem(xs, targets, make([]float64, len(xs)), noise).LogLikelihood()
			if err != nil {
				t.Fatal(err)
			}
			likelihoods = append(likelihoods, likelihood)
		}
		return likelihoods[1] - likelihoods[0]
	}
	line, chance := gainFromNoise([]float64{-3, -2.1, -1, 0.9, 2, 3}), gainFromNoise([]float64{1, -1, -1, -1, -1, 1})
	if line >= 0 || chance <= 0 {
		t.Errorf("more noise gains %v on a line, and %v on targets that no line fits", line, chance)
	}
}

func TestABrokenKernelIsAnError(t *testing.T) {
	broken := Problem{Kernel: mat.NewDense(1, 1, []float64{-9}), Targets: []float64{1}, Noise: []float64{1}, Intercept: []float64{1}}
	if _, err := broken.Fit(); !errors.Is(err, ErrKernel) {
		t.Errorf("got %v", err)
	}
}
