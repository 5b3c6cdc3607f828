package meaning

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"unicode"
)

// StandIn is an encoder for tests that must run without the model. Each word has a fixed random direction, and a
// text has the sum of its words', so texts are near each other when they share words. It knows no synonyms.
type StandIn struct{}

// State is always Ready.
func (StandIn) State() State { return Ready }

// Encode implements [Encoder].
func (StandIn) Encode(ctx context.Context, texts []string) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return vectors, err
		}
		vectors[i] = sumOfWords(text)
	}
	return vectors, nil
}

func sumOfWords(text string) Vector {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
	sum := make([]float32, Dimensions)
	for _, word := range words {
		hash := fnv.New64a()
		hash.Write([]byte(word))
		random := rand.NewPCG(hash.Sum64(), 0)
		for range 16 {
			bits := random.Uint64()
			sum[(bits>>1)%Dimensions] += float32(bits&1) - 0.5
		}
	}
	return Quantize(sum)
}
