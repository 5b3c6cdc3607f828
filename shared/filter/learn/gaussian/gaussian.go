// Package gaussian is a joint normal distribution over variables of which any may be missing: the
// complete Gaussian network of Zhang and Callan, "Combining Multiple Forms of Evidence While
// Filtering". A missing value is NaN.
package gaussian

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// ErrSingular means that a covariance is not positive definite.
var ErrSingular = errors.New("the covariance of the evidence is singular")

// Normal is a multivariate normal distribution.
type Normal struct {
	Mean []float64
	// Covariance is the whole matrix, row by row.
	Covariance []float64
}

// Independent returns the distribution of n standard variables that are unrelated.
func Independent(n int) Normal {
	d := Normal{make([]float64, n), make([]float64, n*n)}
	for i := range n {
		d.Covariance[i*n+i] = 1
	}
	return d
}

// At returns the covariance of two variables.
func (d Normal) At(i, j int) float64 { return d.Covariance[i*len(d.Mean)+j] }

// Set sets the covariance of two variables.
func (d Normal) Set(i, j int, covariance float64) {
	d.Covariance[i*len(d.Mean)+j], d.Covariance[j*len(d.Mean)+i] = covariance, covariance
}

// Marginal returns the distribution of the first n variables.
func (d Normal) Marginal(n int) Normal {
	first := Independent(n)
	copy(first.Mean, d.Mean)
	for i := range n {
		copy(first.Covariance[i*n:][:n], d.Covariance[i*len(d.Mean):])
	}
	return first
}

// Present lists the variables that a row has.
func Present(row []float64) []int {
	present := make([]int, 0, len(row))
	for i, v := range row {
		if !math.IsNaN(v) {
			present = append(present, i)
		}
	}
	return present
}

// Regress returns the coefficients of the targets on the given variables: a row for each given
// variable, with a column for each target.
func (d Normal) Regress(given []int, targets ...int) ([]float64, error) {
	n, m := len(given), len(targets)
	if n == 0 || m == 0 {
		return nil, nil
	}
	cells := make([]float64, n*(n+m))
	among, with := cells[:n*n], cells[n*n:]
	for a, i := range given {
		for b, j := range given {
			among[a*n+b] = d.At(i, j)
		}
		for b, j := range targets {
			with[a*m+b] = d.At(i, j)
		}
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: among})
	if !ok {
		return nil, ErrSingular
	}
	lapack64.Potrs(factor, blas64.General{Rows: n, Cols: m, Stride: m, Data: with})
	return with, nil
}

// Predictor finds the expected value of one variable from whichever others a row has. It keeps the
// coefficients for each pattern of missing values, and is not for concurrent use.
type Predictor struct {
	normal Normal
	target int
	known  map[string][]float64
}

// Predictor returns a predictor of the target.
func (d Normal) Predictor(target int) *Predictor {
	return &Predictor{d, target, map[string][]float64{}}
}

// Weights returns each variable's coefficient for rows like this one. That of a missing one is zero.
func (p *Predictor) Weights(row []float64) ([]float64, error) {
	key := pattern(row)
	if weights, ok := p.known[key]; ok {
		return weights, nil
	}
	var given []int
	for _, i := range Present(row) {
		if i != p.target {
			given = append(given, i)
		}
	}
	coefficients, err := p.normal.Regress(given, p.target)
	if err != nil {
		return nil, err
	}
	weights := make([]float64, len(row))
	for a, i := range given {
		weights[i] = coefficients[a]
	}
	p.known[key] = weights
	return weights, nil
}

// Predict returns the target's expected value. The row's own value for it is ignored.
func (p *Predictor) Predict(row []float64) (float64, error) {
	weights, err := p.Weights(row)
	expected := p.normal.Mean[p.target]
	for i, w := range weights {
		if w != 0 {
			expected += w * (row[i] - p.normal.Mean[i])
		}
	}
	return expected, err
}

func pattern(row []float64) string {
	key := make([]byte, len(row))
	for i, v := range row {
		if math.IsNaN(v) {
			key[i] = 1
		}
	}
	return string(key)
}
