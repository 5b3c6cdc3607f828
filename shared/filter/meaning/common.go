package meaning

import (
	_ "embed"
	"sync"
)

// common is the mean vector of the sentences in testdata/everyday.txt. TestRealCommonDirection checks and renews it.
//
//go:embed common.bin
var common []byte

var commonDirection = sync.OnceValue(func() []float32 { return Vector(common).Floats() })

// Distinct returns a vector without the direction that the model gives every text. With it, unrelated texts have
// a cosine of about 0.7, and without it of about 0.
func Distinct(vector []float32) []float32 {
	direction := commonDirection()
	var along float32
	for i, value := range direction {
		along += value * vector[i]
	}
	distinct := make([]float32, len(direction))
	for i, value := range direction {
		distinct[i] = vector[i] - along*value
	}
	return distinct
}
