package logistic

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Prior is what is believed of a weight before any example: a Gaussian with this mean and standard deviation.
type Prior struct{ Mean, Spread float64 }

const (
	maxNewtonSteps = 25
	tolerance      = 1e-4
)

// Fit finds the most probable weights by Newton's method, for outcomes from 0 to 1. There is a prior for each
// input. With no example it returns their means.
func Fit(inputs [][]float64, outcomes []float64, priors []Prior) []float64 {
	weights := make([]float64, len(priors))
	for i, prior := range priors {
		weights[i] = prior.Mean
	}
	for range maxNewtonSteps {
		gradient, hessian := derivatives(inputs, outcomes, priors, weights)
		var factor mat.Cholesky
		var step mat.VecDense
		if !factor.Factorize(hessian) || factor.SolveVecTo(&step, gradient) != nil {
			break
		}
		length := step.Norm(2)
		floats.AddScaled(weights, 1/max(1, length), step.RawVector().Data) // a long step may overshoot
		if length < tolerance {
			break
		}
	}
	return weights
}

// derivatives returns the gradient and the negated Hessian of the log posterior.
func derivatives(inputs [][]float64, outcomes []float64, priors []Prior, at []float64) (*mat.VecDense, *mat.SymDense) {
	n := len(priors)
	gradient := make([]float64, n)
	hessian := make([]float64, n*n)
	for i, prior := range priors {
		precision := 1 / (prior.Spread * prior.Spread)
		gradient[i] = precision * (prior.Mean - at[i])
		hessian[i*n+i] = precision
	}
	for row, x := range inputs {
		p := Sigmoid(floats.Dot(at, x))
		for i := range n {
			gradient[i] += (outcomes[row] - p) * x[i]
			for j := i; j < n; j++ {
				hessian[i*n+j] += p * (1 - p) * x[i] * x[j]
			}
		}
	}
	return mat.NewVecDense(n, gradient), mat.NewSymDense(n, hessian)
}
