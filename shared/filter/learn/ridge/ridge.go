// Package ridge is kernel ridge regression, which is also the mean of a Gaussian process. Beside the fit it gives,
// in closed form, what each row would have been predicted as had it been left out.
package ridge

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrKernel means that a kernel is not positive semi-definite, or has a value that is not a number.
var ErrKernel = errors.New("the kernel cannot be factorised")

// A Problem is some rows to fit, of which there must be at least one.
type Problem struct {
	// Kernel may have more rows and columns than there are targets. The first ones count.
	Kernel  mat.Matrix
	Targets []float64
	// Noise has the variance of each target about its prediction.
	Noise []float64
	// Intercept has, for each row, the standard deviation of the intercept that the rows share. A row with zero
	// is predicted by the kernel alone.
	Intercept []float64
}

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

// Fit solves the regression.
func (p Problem) Fit() (Regression, error) {
	factor, err := p.factorise()
	if err != nil {
		return Regression{}, err
	}
	var inverse mat.SymDense
	if factor.InverseTo(&inverse) != nil {
		return Regression{}, ErrKernel
	}

	n := len(p.Targets)
	r := Regression{Weights: make([]float64, n), LeftOut: make([]float64, n), Inverse: &inverse}
	byIntercept := make([]float64, n)
	row := make([]float64, n)
	for i := range n {
		mat.Row(row, i, &inverse)
		r.Weights[i] = floats.Dot(row, p.Targets)
		byIntercept[i] = floats.Dot(row, p.Intercept)
	}
	intercept := floats.Dot(r.Weights, p.Intercept)
	for i := range n {
		// Rasmussen and Williams, "Gaussian Processes for Machine Learning", equation 5.12.
		residual := r.Weights[i] / inverse.At(i, i)
		interceptWithout := p.Intercept[i] * (intercept - byIntercept[i]*residual)
		r.LeftOut[i] = p.Targets[i] - residual - interceptWithout
	}
	return r, nil
}

// LogLikelihood is the logarithm of the targets' marginal likelihood, but for a constant. The targets' scale is taken
// to be whatever suits them best, so it compares only the proportions of kernel, noise and intercept.
func (p Problem) LogLikelihood() (float64, error) {
	factor, err := p.factorise()
	if err != nil {
		return 0, err
	}
	n := len(p.Targets)
	targets := mat.NewVecDense(n, p.Targets)
	var weights mat.VecDense
	if factor.SolveVecTo(&weights, targets) != nil {
		return 0, ErrKernel
	}
	return -(float64(n)*math.Log(mat.Dot(&weights, targets)) + factor.LogDet()) / 2, nil
}

func (p Problem) factorise() (*mat.Cholesky, error) {
	n := len(p.Targets)
	system := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			system.SetSym(i, j, p.Kernel.At(i, j)+p.Intercept[i]*p.Intercept[j])
		}
		system.SetSym(i, i, system.At(i, i)+p.Noise[i])
	}
	var factor mat.Cholesky
	if !factor.Factorize(system) {
		return nil, ErrKernel
	}
	return &factor, nil
}
