package logistic

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fit finds the most probable weights by Newton's method, for outcomes from 0 to 1 and a Gaussian
// prior of the given means and precision.
func Fit(inputs [][]float64, outcomes, prior []float64, precision float64) []float64 {
	n, weights := len(prior), slices.Clone(prior)
	for range 25 {
		gradient, hessian := make([]float64, n), make([]float64, n*n)
		for i := range n {
			gradient[i], hessian[i*n+i] = precision*(prior[i]-weights[i]), precision
		}
		for row, x := range inputs {
			p := Sigmoid(floats.Dot(weights, x))
			for i := range n {
				gradient[i] += (outcomes[row] - p) * x[i]
				for j := i; j < n; j++ {
					hessian[i*n+j] += p * (1 - p) * x[i] * x[j]
				}
			}
		}
		var factor mat.Cholesky
		var step mat.VecDense
		if !factor.Factorize(mat.NewSymDense(n, hessian)) || factor.SolveVecTo(&step, mat.NewVecDense(n, gradient)) != nil {
			break
		}
		length := step.Norm(2)
		floats.AddScaled(weights, 1/max(1, length), step.RawVector().Data) // a long step may overshoot
		if length < 1e-4 {
			break
		}
	}
	return weights
}
