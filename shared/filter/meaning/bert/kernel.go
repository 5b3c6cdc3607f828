package bert

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
)

// A tile is the part of a product whose sums stay in registers until they are complete.
const (
	tileTokens  = 4
	tileColumns = 16
)

// A kernel multiplies bytes on one kind of processor. They are not a library's because Go has none for bytes that
// needs no cgo.
type kernel struct {
	name string
	// columns is how many outputs one call of multiplyColumns computes.
	columns int
	// multiplyColumns computes those outputs for every token.
	multiplyColumns func(out []float32, outStride int, activations []byte, inputs int, weights []int8)
}

// kernels returns those that this processor can run, the fastest first.
func kernels() []kernel {
	return append(vectorKernels(), portableKernel)
}

var portableKernel = kernel{name: "portable", columns: tileColumns, multiplyColumns: multiplyPortable}

// fastestKernel tries a kernel before it trusts it. Few machines can test them all, and wrong sums would be stored
// as vectors with nothing to show for it.
var fastestKernel = sync.OnceValue(func() kernel { return firstCorrect(vectorKernels()) })

// KernelName names the instructions with which this processor computes the products.
func KernelName() string { return fastestKernel().name }

func firstCorrect(candidates []kernel) kernel {
	for _, k := range candidates {
		if k.agreesWithPortable(2*tileTokens, hiddenSize, 128) {
			return k
		}
		slog.Warn("a kernel of the sentence model computes wrongly here, so a slower one is used", "kernel", k.name)
	}
	return portableKernel
}

// agreesWithPortable compares the two on a random product.
func (k kernel) agreesWithPortable(tokens, inputs, outputs int) bool {
	random := rand.New(rand.NewPCG(1, 2))
	activations := make([]byte, tokens*inputs)
	for i := range activations {
		activations[i] = byte(random.IntN(activationZero + activationRange + 1))
	}
	const largest = weightBudget / (blockInputs / 2)
	weights := make([]int8, outputs*inputs)
	for i := range weights {
		weights[i] = int8(random.IntN(2*largest+1) - largest)
	}
	stride := outputs + resultPadding
	got := make([]float32, tokens*stride)
	want := make([]float32, tokens*stride)
	k.multiply(got, stride, activations, inputs, weights)
	portableKernel.multiply(want, stride, activations, inputs, weights)
	return slices.Equal(got, want)
}

// multiply writes the sums of token i to out[i*outStride:]. They are whole numbers, which a float holds exactly.
// Tokens must come in multiples of tileTokens, inputs of blockInputs, and outputs of the kernel's columns.
func (k kernel) multiply(out []float32, outStride int, activations []byte, inputs int, weights []int8) {
	tokens := len(activations) / inputs
	outputs := len(weights) / inputs
	_ = out[(tokens-1)*outStride+outputs-1] // the assembly checks no bounds
	for first := 0; first < outputs; first += k.columns {
		k.multiplyColumns(out[first:], outStride, activations, inputs, weights[first*inputs:][:k.columns*inputs])
	}
}

func multiplyPortable(out []float32, outStride int, activations []byte, inputs int, weights []int8) {
	for token := range len(activations) / inputs {
		var sums [tileColumns]int32
		for input := 0; input < inputs; input += 4 {
			a := (*[4]byte)(activations[token*inputs+input:])
			a0, a1, a2, a3 := int32(a[0]), int32(a[1]), int32(a[2]), int32(a[3])
			w := (*[4 * tileColumns]int8)(weights[input*tileColumns:])
			for i := range sums {
				sums[i] += a0*int32(w[4*i]) + a1*int32(w[4*i+1]) + a2*int32(w[4*i+2]) + a3*int32(w[4*i+3])
			}
		}
		for i, sum := range sums {
			out[token*outStride+i] = float32(sum)
		}
	}
}
