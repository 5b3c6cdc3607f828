package bert

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRow(random *rand.Rand, length int) []float32 {
	row := make([]float32, length)
	for i := range row {
		row[i] = float32(random.NormFloat64())
	}
	return row
}

func newLinear(outputs, inputs int) linear {
	return (&layout{core: make([]byte, outputs*(inputs+8))}).linear(outputs, inputs)
}

func TestKernelsAgreeWithThePortableOne(t *testing.T) {
	for _, k := range vectorKernels() {
		t.Log(k.name)
		for _, shape := range [][3]int{{4, 32, 64}, {12, hiddenSize, 192}, {batchTokens, intermediateSize, 64}} {
			if !k.agreesWithPortable(shape[0], shape[1], shape[2]) {
				t.Errorf("%s differs for %v tokens, inputs and outputs", k.name, shape)
			}
		}
	}
}

// The worst case for a 16-bit sum is the highest activation at every weight of one sign, and none at the others.
func TestKernelsAgreeWhereSumsAreLargest(t *testing.T) {
	const outputs = 64
	random := rand.New(rand.NewPCG(3, 4))
	l := newLinear(outputs, hiddenSize)
	for output := range outputs {
		row := randomRow(random, hiddenSize)
		if output%2 == 0 { // mixing turns these into runs of equal weights
			clear(row)
			for i := range 1 + output/2 {
				row[i] = float32(output%4 - 1)
			}
		}
		l.set(output, row)
	}
	activations := make([]byte, 2*outputs*hiddenSize)
	for i := range activations {
		token, input := i/hiddenSize, i%hiddenSize
		if positive := l.weights[weightIndex(hiddenSize, token/2, input)] > 0; positive == (token%2 == 0) {
			activations[i] = activationZero + activationRange
		}
	}
	want := make([]float32, 2*outputs*outputs)
	portableKernel.multiply(want, outputs, activations, hiddenSize, l.weights)
	for _, k := range vectorKernels() {
		got := make([]float32, len(want))
		k.multiply(got, outputs, activations, hiddenSize, l.weights)
		if !slices.Equal(got, want) {
			t.Errorf("%s differs", k.name)
		}
	}
}

func TestAKernelThatComputesWronglyIsNotUsed(t *testing.T) {
	wrong := kernel{name: "wrong", columns: tileColumns}
	wrong.multiplyColumns = func(out []float32, outStride int, activations []byte, inputs int, weights []int8) {
		multiplyPortable(out, outStride, activations, inputs, weights)
		out[outStride+1]++
	}
	if got := firstCorrect(append([]kernel{wrong}, kernels()...)); got.name != kernels()[0].name {
		t.Errorf("got %s", got.name)
	}
}

func TestALinearAgreesWithExactArithmeticDespiteAnOutlier(t *testing.T) {
	const outputs, tokens = 64, 5
	random := rand.New(rand.NewPCG(5, 6))
	l := newLinear(outputs, intermediateSize)
	var weights, inputs [][]float32
	for output := range outputs {
		weights = append(weights, randomRow(random, intermediateSize))
		l.set(output, slices.Clone(weights[output]))
	}
	b := new(batch)
	for token := range tokens {
		inputs = append(inputs, randomRow(random, intermediateSize))
		inputs[token][7] = 40
		b.add(slices.Clone(inputs[token]))
	}
	var errors, squares float64
	for token, row := range l.apply(b) {
		for output, got := range row {
			want := dot(inputs[token], weights[output])
			errors += (float64(got) - want) * (float64(got) - want)
			squares += want * want
		}
	}
	if relative := math.Sqrt(errors / squares); !(relative < 0.04) {
		t.Errorf("the error is %.1f%%", 100*relative)
	}
}

func dot(a, b []float32) float64 {
	var sum float64
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func BenchmarkProduct(b *testing.B) {
	const outputs = 2 * intermediateSize
	l := newLinear(outputs, hiddenSize)
	work := new(batch)
	for _, k := range kernels() {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				k.multiply(work.results[:], outputs+resultPadding, work.bytes[:batchTokens*hiddenSize], hiddenSize, l.weights)
			}
			b.ReportMetric(float64(b.N)*batchTokens*hiddenSize*outputs/float64(b.Elapsed()), "multiplications/ns")
		})
	}
}
