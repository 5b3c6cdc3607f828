package bert

import "math"

// floatRoutines is the arithmetic between the products. This file defines it in Go, and floats.h does the same
// with vector instructions. A row's length must be a multiple of 32, or of 16 for softmax.
type floatRoutines struct {
	// add adds other to sum.
	add func(sum, other []float32)
	// normalize gives a hidden vector a mean of 0 and a variance of 1, and multiplies it by gains.
	normalize func(out, in, gains []float32)
	// rotate turns the pairs (i, i+16) of each head by 16 angles, given as their cosines and then their sines.
	rotate func(heads, angles []float32)
	// gate multiplies values by the SiLU of gates.
	gate func(values, gates []float32)
	// softmax turns scores, which are powers of two, into shares that add up to 1.
	softmax func(scores []float32)
	// mixFours applies a Hadamard transform to each four values that are stride apart, a multiple of 8.
	mixFours func(row []float32, stride int)
	// quantize stores a row as activations, and returns the worth of one step.
	quantize func(out []byte, row []float32) float32
	// rescale replaces each sum with (sum*scale + offset) * factor.
	rescale func(sums, scales, offsets []float32, factor float32)
	// multiply is [multiplyFloats] without its checks.
	multiply func(out []float32, outStride int, a []float32, aStride int, b []float32, bStride, depth, columns int)
}

var floats = fastestFloats()

var portableFloats = floatRoutines{
	add:       addPortable,
	normalize: normalizePortable,
	rotate:    rotatePortable,
	gate:      gatePortable,
	softmax:   softmaxPortable,
	mixFours:  mixFoursPortable,
	quantize:  quantizePortable,
	rescale:   rescalePortable,
	multiply:  multiplyFloatsPortable,
}

// multiplyFloats computes a×b, where a has tileTokens rows, b has depth rows, and columns is a multiple of
// tileColumns. Each stride is the distance between the rows of the slice before it.
func multiplyFloats(out []float32, outStride int, a []float32, aStride int, b []float32, bStride, depth, columns int) {
	// The assembly checks no bounds, so the last value that it will touch in each slice is checked here.
	_ = out[(tileTokens-1)*outStride+columns-1]
	_ = a[(tileTokens-1)*aStride+depth-1]
	_ = b[(depth-1)*bStride+columns-1]
	floats.multiply(out, outStride, a, aStride, b, bStride, depth, columns)
}

func multiplyFloatsPortable(out []float32, outStride int, a []float32, aStride int, b []float32, bStride, depth, columns int) {
	for row := range tileTokens {
		sums := out[row*outStride:][:columns]
		clear(sums)
		for i, factor := range a[row*aStride:][:depth] {
			for column, value := range b[i*bStride:][:columns] {
				sums[column] += factor * value
			}
		}
	}
}

func addPortable(sum, other []float32) {
	for i := range sum {
		sum[i] += other[i]
	}
}

func normalizePortable(out, in, gains []float32) {
	const epsilon = 1e-5
	var mean, variance float32
	for _, x := range in {
		mean += x / hiddenSize
	}
	for _, x := range in {
		variance += (x - mean) * (x - mean) / hiddenSize
	}
	factor := float32(1 / math.Sqrt(float64(variance+epsilon)))
	for i, x := range in {
		out[i] = (x - mean) * factor * gains[i]
	}
}

func rotatePortable(heads, angles []float32) {
	const pairs = headSize / 2
	for first := 0; first < len(heads); first += headSize {
		head := heads[first:][:headSize]
		for i := range pairs {
			x, y := head[i], head[pairs+i]
			cos, sin := angles[i], angles[pairs+i]
			head[i] = x*cos - y*sin
			head[pairs+i] = y*cos + x*sin
		}
	}
}

func gatePortable(values, gates []float32) {
	for i, gate := range gates {
		values[i] *= gate / (1 + exp2(-gate*math.Log2E))
	}
}

func softmaxPortable(scores []float32) {
	largest := scores[0]
	for _, score := range scores {
		largest = max(largest, score)
	}
	var sum float32
	for i, score := range scores {
		scores[i] = exp2(score - largest)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// exp2 stops at powers of ±60, beyond which later steps would meet infinities, or subnormal numbers, which are slow.
func exp2(x float32) float32 {
	return float32(math.Exp2(float64(min(max(x, -60), 60))))
}

func mixFoursPortable(row []float32, stride int) {
	for first := 0; first < len(row); first += 4 * stride {
		for i := first; i < first+stride; i++ {
			a, b, c, d := row[i], row[i+stride], row[i+2*stride], row[i+3*stride]
			row[i] = (a + b) + (c + d)
			row[i+stride] = (a - b) + (c - d)
			row[i+2*stride] = (a + b) - (c + d)
			row[i+3*stride] = (a - b) - (c - d)
		}
	}
}

func quantizePortable(out []byte, row []float32) float32 {
	scale := largestMagnitude(row) / activationRange
	for i, x := range row {
		out[i] = byte(math.RoundToEven(float64(x/scale + activationZero)))
	}
	return scale
}

// largestMagnitude is never quite zero, so that it can be divided by.
func largestMagnitude(values []float32) float32 {
	largest := float32(1e-20)
	for _, x := range values {
		if abs(x) > largest {
			largest = abs(x)
		}
	}
	return largest
}

func abs(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) &^ (1 << 31))
}

func rescalePortable(sums, scales, offsets []float32, factor float32) {
	for i, sum := range sums {
		sums[i] = (sum*scales[i] + offsets[i]) * factor
	}
}
