package meaning

import "math"

// Dimensions is the length of a [Vector].
const Dimensions = 384

// A Vector is the direction of a text's meaning, as one signed byte for each dimension. That is a quarter of the
// size of the model's own output, and keeps a cosine of 0.9999 with it. A nil Vector means that there is none.
// Read it through [Vector.Floats] or [Cosine], since its bytes are not all on one scale.
type Vector []byte

// The model makes one dimension about four times as large as any other, whatever the text. It is stored in coarser
// steps, or it would leave the others a quarter of a byte's range.
const (
	largeDimension = 351
	largeStep      = 4
)

// step is the worth of one unit of a dimension's byte.
func step(dimension int) float64 {
	if dimension == largeDimension {
		return largeStep
	}
	return 1
}

// Quantize scales values so that the largest fills a signed byte, and rounds them.
func Quantize(values []float32) Vector {
	var largest float64
	for i, value := range values {
		largest = max(largest, math.Abs(float64(value))/step(i))
	}
	vector := make(Vector, len(values))
	if largest == 0 {
		return vector
	}
	for i, value := range values {
		vector[i] = byte(int8(math.Round(float64(value) / step(i) / largest * math.MaxInt8)))
	}
	return vector
}

// Floats returns the vector scaled to length 1, or nil if it has no direction.
func (v Vector) Floats() []float32 {
	squares, _, _ := products(v, v)
	length := math.Sqrt(squares)
	if length == 0 {
		return nil
	}
	values := make([]float32, len(v))
	for i, value := range v {
		values[i] = float32(float64(int8(value)) * step(i) / length)
	}
	return values
}

// Cosine is the similarity of two vectors, from -1 to 1. It is 0 if either is missing.
func Cosine(a, b Vector) float64 {
	if len(a) != len(b) {
		return 0
	}
	aa, ab, bb := products(a, b)
	if aa == 0 || bb == 0 {
		return 0
	}
	return ab / math.Sqrt(aa*bb)
}

// products returns the dot products of two vectors of one length, each with itself and with the other. One pass
// makes all three, since a decision compares an alert with dozens of others.
func products(a, b Vector) (aa, ab, bb float64) {
	var sumAA, sumAB, sumBB int
	b = b[:len(a)] // spares the loop its bounds check
	for i := range a {
		x, y := int(int8(a[i])), int(int8(b[i]))
		sumAA += x * x
		sumAB += x * y
		sumBB += y * y
	}
	if len(a) > largeDimension {
		const extra = largeStep*largeStep - 1
		x, y := int(int8(a[largeDimension])), int(int8(b[largeDimension]))
		sumAA += extra * x * x
		sumAB += extra * x * y
		sumBB += extra * y * y
	}
	return float64(sumAA), float64(sumAB), float64(sumBB)
}
