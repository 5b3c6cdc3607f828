// Package svm is a soft-margin support vector machine with a polynomial kernel of degree three.
package svm

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	tolerance = 1e-3
	maxSteps  = 20000
)

// Kernel compares two vectors of n inputs, given their dot product.
func Kernel(dot float64, n int) float64 {
	k := dot/float64(n) + 1
	return k * k * k
}

// Train solves the dual problem by sequential minimal optimisation, for labels of 1 and -1, both
// present. The margin of x is bias plus the sum of weights[i] times the kernel of x and inputs[i].
// Only support vectors have a weight other than zero, and none exceeds cost in size.
func Train(inputs [][]float64, labels []float64, cost float64) (weights []float64, bias float64) {
	n := len(inputs)
	kernel := make([]float64, n*n)
	for i, a := range inputs {
		for j, b := range inputs[:i+1] {
			kernel[i*n+j] = Kernel(floats.Dot(a, b), len(a))
			kernel[j*n+i] = kernel[i*n+j]
		}
	}
	weights = make([]float64, n)
	errors := append([]float64(nil), labels...) // each label less its margin without the bias
	room := func(i int) (up, down float64) {
		return max(0, cost*labels[i]) - weights[i], weights[i] - min(0, cost*labels[i])
	}
	for range maxSteps {
		// Move weight between the pair that most violates the conditions of the optimum.
		i, j, most, least := 0, 0, math.Inf(-1), math.Inf(1)
		for k, e := range errors {
			up, down := room(k)
			if e > most && up > 1e-12 {
				i, most = k, e
			}
			if e < least && down > 1e-12 {
				j, least = k, e
			}
		}
		bias = (most + least) / 2
		if most-least < tolerance {
			break
		}
		up, _ := room(i)
		_, down := room(j)
		step := min(up, down, (most-least)/max(kernel[i*n+i]+kernel[j*n+j]-2*kernel[i*n+j], 1e-12))
		weights[i] += step
		weights[j] -= step
		floats.AddScaled(errors, -step, kernel[i*n:i*n+n])
		floats.AddScaled(errors, step, kernel[j*n:j*n+n])
	}
	return weights, bias
}
