package bert

import "math"

// Products are computed in bytes, with one scale for each token's activations and one for each output's weights.
// Two things are added to that usual scheme.
//
// A few activations are far larger than the rest, and would leave the rest only a few steps of a byte. So both
// activations and weights are first mixed by a Hadamard transform, which spreads the large ones out and leaves
// their product as it was.
//
// That gains more precision than is needed, and some is spent on speed. Activations run only from 1 to 127, and
// weights are scaled so that 16 products always sum within 16 bits. A processor with no instruction for dot
// products then need widen its sums only once in 32 inputs, and nothing can saturate. It also means that
// activations read the same as signed and as unsigned bytes, so every kernel gets exactly the same sums.
const (
	// An activation is stored as activationZero plus at most activationRange either way.
	activationZero  = 64
	activationRange = 63
	// blockInputs is how many inputs may be summed before widening. They make two sums: one of the first two
	// inputs in every four, and one of the last two.
	blockInputs = 32
	// weightBudget bounds the total of the positive weights in each such sum, and that of the negative ones.
	weightBudget = math.MaxInt16 / (activationZero + activationRange)
)

// batchTokens is how many tokens are multiplied at a time. More would push their results out of the cache, and
// fewer would fetch the weights more often.
const batchTokens = 32

// resultPadding keeps the rows of a result from falling into the same sets of the cache.
const resultPadding = 16

// A batch is the activations of some tokens, quantized, with room for the result of multiplying them.
type batch struct {
	count  int
	bytes  [batchTokens * intermediateSize]byte
	scales [batchTokens]float32

	results [batchTokens * (2*intermediateSize + resultPadding)]float32
	rows    [batchTokens][]float32
}

// reset empties the batch. The last result stays valid until the next product.
func (b *batch) reset() { b.count = 0 }

// add appends a token's activations, which it overwrites.
func (b *batch) add(activations []float32) {
	mix(activations)
	b.scales[b.count] = floats.quantize(b.bytes[b.count*len(activations):][:len(activations)], activations)
	b.count++
}

// mixGain is the factor by which a dot product grows when both sides are mixed.
const mixGain = 16

// mix applies a Hadamard transform of order 16 to the sixteenths of a row.
func mix(row []float32) {
	floats.mixFours(row, len(row)/4)
	floats.mixFours(row, len(row)/16)
}

// A linear is a fully connected layer.
type linear struct {
	inputs int
	// weights are in panels of tileColumns outputs. A panel has the first four weights of each output, then the
	// next four of each, and so on, which is the order in which the kernels read them.
	weights []int8
	// An output is its sum times its scale, plus an offset that cancels activationZero.
	scales, offsets []float32
}

// apply returns the layer's outputs for each token of a batch. They are valid until the batch's next product.
func (l *linear) apply(b *batch) [][]float32 {
	outputs := len(l.scales)
	stride := outputs + resultPadding
	activations := b.bytes[:roundUp(b.count, tileTokens)*l.inputs]
	fastestKernel().multiply(b.results[:], stride, activations, l.inputs, l.weights)
	for i := range b.count {
		b.rows[i] = b.results[i*stride:][:outputs]
		floats.rescale(b.rows[i], l.scales, l.offsets, b.scales[i])
	}
	return b.rows[:b.count]
}

// set quantizes the weights of one output, which it overwrites.
func (l *linear) set(output int, weights []float32) {
	mix(weights)
	quantized := make([]int8, intermediateSize)[:len(weights)] // a constant size stays on the stack
	scale := quantizeWeights(quantized, weights) / mixGain
	total := 0
	for input, weight := range quantized {
		l.weights[weightIndex(l.inputs, output, input)] = weight
		total += int(weight)
	}
	l.scales[output] = scale
	l.offsets[output] = -activationZero * float32(total) * scale
}

func weightIndex(inputs, output, input int) int {
	panel := output / tileColumns * tileColumns * inputs
	return panel + input/4*4*tileColumns + output%tileColumns*4 + input%4
}

// quantizeWeights rounds weights at about the finest scale that keeps them within weightBudget, and returns it.
func quantizeWeights(out []int8, weights []float32) float32 {
	scale := max(largestMagnitude(weights)/math.MaxInt8, heaviestSum(weights)/weightBudget)
	for {
		roundAll(out, weights, scale)
		if heaviestSum(out) <= weightBudget {
			return scale
		}
		scale *= 1.004 // rounding took a sum over
	}
}

// heaviestSum is the largest total of weights of one sign that meet in a 16-bit sum.
func heaviestSum[T int8 | float32](weights []T) float32 {
	var heaviest float32
	for first := 0; first < len(weights); first += blockInputs {
		var net, gross [2]float32
		for i, weight := range weights[first:][:blockInputs] {
			net[i/2%2] += float32(weight)
			gross[i/2%2] += abs(float32(weight))
		}
		heaviest = max(heaviest, (gross[0]+abs(net[0]))/2, (gross[1]+abs(net[1]))/2)
	}
	return heaviest
}

// roundAll stores values as signed multiples of scale.
func roundAll[T int8 | byte](out []T, values []float32, scale float32) {
	for i, value := range values {
		out[i] = T(int8(math.RoundToEven(float64(value / scale))))
	}
}
