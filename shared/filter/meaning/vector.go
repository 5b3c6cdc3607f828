package meaning

import "math"

// Dimensions is the length of a [Vector].
const Dimensions = 384

// A Vector is the direction of a text's meaning, as one signed byte for each dimension. That is a quarter of the
// size of the model's own output, and keeps a cosine of 0.9999 with it. A nil Vector means that there is none.
type Vector []byte

// Quantize scales values so that the largest fills a signed byte, and rounds them.
func Quantize(values []float32) Vector {
	var largest float64
	for _, value := range values {
		largest = max(largest, math.Abs(float64(value)))
	}
	vector := make(Vector, len(values))
	if largest == 0 {
		return vector
	}
	for i, value := range values {
		vector[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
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
		values[i] = float32(float64(int8(value)) / length)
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
	return float64(sum)
}
