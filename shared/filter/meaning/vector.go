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
	length := math.Sqrt(dot(v, v))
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
	lengths := math.Sqrt(dot(a, a) * dot(b, b))
	if lengths == 0 || len(a) != len(b) {
		return 0
	}
	return dot(a, b) / lengths
}

func dot(a, b Vector) float64 {
	sum := 0
	for i := range a {
		sum += int(int8(a[i])) * int(int8(b[i]))
	}
	if len(a) > largeDimension {
		sum += (largeStep*largeStep - 1) * int(int8(a[largeDimension])) * int(int8(b[largeDimension]))
	}
	return float64(sum)
}
