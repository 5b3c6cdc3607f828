package ridge

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func linearKernel(xs []float64) *mat.Dense {
	var kernel mat.Dense
	column := mat.NewVecDense(len(xs), xs)
	kernel.Outer(1, column, column)
	return &kernel
}

func TestLeftOutEqualsARefitWithoutTheRow(t *testing.T) {
	xs := []float64{-2, -0.5, 0.3, 1, 2.5}
	targets := []float64{-1, 1, -1, 1, 1}
	all, err := Fit(linearKernel(xs), targets, slices.Repeat([]float64{1.5}, len(targets)), 3)
	if err != nil {
		t.Fatal(err)
	}
	for i, x := range xs {
		others := slices.Delete(slices.Clone(xs), i, i+1)
		without, err := Fit(linearKernel(others), slices.Delete(slices.Clone(targets), i, i+1), slices.Repeat([]float64{1.5}, len(others)), 3)
		if err != nil {
			t.Fatal(err)
		}
		want := 0.0
		for j, weight := range without.Weights {
			want += weight * others[j] * x
		}
		if math.Abs(all.LeftOut[i]-want) > 1e-9 {
			t.Errorf("row %d: got %v, want %v", i, all.LeftOut[i], want)
		}
	}
}

func TestABrokenKernelIsAnError(t *testing.T) {
	if _, err := Fit(mat.NewDense(1, 1, []float64{-9}), []float64{1}, []float64{1}, 1); !errors.Is(err, ErrKernel) {
		t.Errorf("got %v", err)
	}
}
