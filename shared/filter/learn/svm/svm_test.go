package svm

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func margin(inputs [][]float64, weights []float64, bias float64, x []float64) float64 {
	for i, input := range inputs {
		bias += weights[i] * Kernel(floats.Dot(input, x), len(x))
	}
	return bias
}

func TestTwoPointsByHand(t *testing.T) {
	// The kernel is 8 for a point with itself and 0 between 1 and -1, so margins of ±1 take weights of ±1/8.
	weights, bias := Train([][]float64{{1}, {-1}}, []float64{1, -1}, 10)
	if !floats.EqualApprox(append(weights, bias), []float64{0.125, -0.125, 0}, 1e-9) {
		t.Errorf("weights %v, bias %v", weights, bias)
	}
}

func TestLearnsWhatNoLineSeparates(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	draw := func(n int, noise float64) (inputs [][]float64, labels []float64) {
		for range n {
			x := []float64{2*chance.Float64() - 1, 2*chance.Float64() - 1}
			inputs, labels = append(inputs, x), append(labels, math.Copysign(1, x[0]*x[1]*(chance.Float64()-noise)))
		}
		return inputs, labels
	}
	const cost = 5
	inputs, labels := draw(200, 0.05)
	weights, bias := Train(inputs, labels, cost)

	// The conditions of the optimum: a point beyond the margin has no weight, and one within it the most.
	for i, x := range inputs {
		size, m := weights[i]*labels[i], labels[i]*margin(inputs, weights, bias, x)
		if size < -1e-9 || size > cost+1e-9 || m > 1.01 && size > 1e-9 || m < 0.99 && size < cost-1e-9 {
			t.Errorf("point %d has margin %.3f and weight %.3f", i, m, size)
		}
	}
	if sum := floats.Sum(weights); math.Abs(sum) > 1e-9 {
		t.Errorf("the weights sum to %v", sum)
	}
	right := 0
	fresh, truth := draw(500, 0)
	for i, x := range fresh {
		if truth[i]*margin(inputs, weights, bias, x) > 0 {
			right++
		}
	}
	if right < 425 {
		t.Errorf("%d of 500 fresh points are right", right)
	}
}
