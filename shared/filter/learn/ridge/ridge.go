// Package ridge is kernel ridge regression, which is also the mean of a Gaussian process. Beside the fit it gives,
// in closed form, what each row would have been predicted as had it been left out.
package ridge

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrKernel means that a kernel is not positive semi-definite, or has a value that is not a number.
var ErrKernel = errors.New("the kernel cannot be factorised")

// Regression is a fit to some rows. The prediction for x is an intercept plus the sum, over the rows, of
// Weights[i] times the kernel of x and row i.
type Regression struct {
	Weights []float64
	// LeftOut has each row's prediction from the other rows, without the intercept. Leaving out a high target
	// lowers the intercept, so with it these predictions would run against their targets.
	LeftOut []float64
	// Inverse is that of the kernel with the intercept and the noise added.
	Inverse *mat.SymDense
}

// Fit solves the regression. Noise has the variance of each target's noise, and intercept is that of the
// intercept's prior. There must be at least one row.
func Fit(kernel mat.Matrix, targets, noise []float64, intercept float64) (Regression, error) {
	n := len(targets)
	system := mat.NewSymDense(n, nil)
	for i := range n {
		system.SetSym(i, i, kernel.At(i, i)+intercept+noise[i])
		for j := i + 1; j < n; j++ {
			system.SetSym(i, j, kernel.At(i, j)+intercept)
		}
	}
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(system) || factor.InverseTo(&inverse) != nil {
		return Regression{}, ErrKernel
	}

	r := Regression{Weights: make([]float64, n), LeftOut: make([]float64, n), Inverse: &inverse}
	rowSums := make([]float64, n)
	row := make([]float64, n)
	for i := range n {
		mat.Row(row, i, &inverse)
		r.Weights[i] = floats.Dot(row, targets)
		rowSums[i] = floats.Sum(row)
	}
	allWeights := floats.Sum(r.Weights)
	for i := range n {
		// Rasmussen and Williams, "Gaussian Processes for Machine Learning", equation 5.12.
		residual := r.Weights[i] / inverse.At(i, i)
		interceptWithout := intercept * (allWeights - rowSums[i]*residual)
		r.LeftOut[i] = targets[i] - residual - interceptWithout
	}
	return r, nil
}
