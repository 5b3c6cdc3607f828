package bert

import (
	"math"
	"math/rand/v2"
	"testing"
)

func expectClose(t *testing.T, what string, got, want []float32) {
	t.Helper()
	for i := range want {
		if difference := math.Abs(float64(got[i] - want[i])); !(difference <= 1e-4+3e-4*math.Abs(float64(want[i]))) {
			t.Errorf("%s: value %d is %v, not %v", what, i, got[i], want[i])
			return
		}
	}
}

func TestFloatRoutinesAgreeWithThePortableOnes(t *testing.T) {
	// Each changes a, which is longer than what it may touch.
	cases := map[string]func(f floatRoutines, a, b, c []float32){
		"add":       func(f floatRoutines, a, b, _ []float32) { f.add(a[:hiddenSize], b) },
		"normalize": func(f floatRoutines, a, b, c []float32) { f.normalize(a, b[:hiddenSize], c) },
		"rotate":    func(f floatRoutines, a, b, _ []float32) { f.rotate(a[:hiddenSize], b) },
		"mixFours":  func(f floatRoutines, a, _, _ []float32) { f.mixFours(a[:hiddenSize], 24) },
		"rescale":   func(f floatRoutines, a, b, c []float32) { f.rescale(a[:hiddenSize], b, c, 0.3) },
		"multiply":  func(f floatRoutines, a, b, c []float32) { f.multiply(a, 50, b, 9, c, 40, 7, 32) },
		"gate": func(f floatRoutines, a, b, _ []float32) {
			copy(b, []float32{-1000, 1000, 0, -20, 20})
			f.gate(a[:hiddenSize], b[:hiddenSize])
		},
		"softmax": func(f floatRoutines, a, _, _ []float32) {
			hide(a[40:48])
			f.softmax(a[:48])
			a[48+13] = 500
			f.softmax(a[48:64])
		},
		"quantize": func(f floatRoutines, a, b, c []float32) {
			b[77], c[300] = -9, 9
			for i, row := range [][]float32{b[:hiddenSize], c[:hiddenSize], make([]float32, 32)} {
				out := make([]byte, len(row))
				a[hiddenSize+i] = f.quantize(out, row)
				for j, value := range out {
					a[j] += float32(value)
				}
			}
		},
	}
	for name, run := range cases {
		result := func(f floatRoutines) []float32 {
			random := rand.New(rand.NewPCG(7, 8))
			a := randomRow(random, 500)
			run(f, a, randomRow(random, 500), randomRow(random, 500))
			return a
		}
		expectClose(t, name, result(floats), result(portableFloats))
	}
}

func TestAttentionAgreesWithItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	work, h := new(scratch), new(head)
	var queries, keys, values [][]float32
	for position := range MaxTokens {
		queries = append(queries, randomRow(random, headSize))
		keys = append(keys, randomRow(random, headSize))
		values = append(values, randomRow(random, headSize))
		h.setQuery(position, queries[position])
		h.setKeyAndValue(position, keys[position], values[position])
	}
	exact := func(position, reach, tokenCount int) []float32 {
		from, end := max(position-reach, 0), min(position+reach+1, tokenCount)
		var total float64
		for other := from; other < end; other++ {
			total += math.Exp2(dot(queries[position], keys[other]))
		}
		result := make([]float32, headSize)
		for other := from; other < end; other++ {
			share := math.Exp2(dot(queries[position], keys[other])) / total
			for i, value := range values[other] {
				result[i] += float32(share) * value
			}
		}
		return result
	}
	for _, tokenCount := range []int{2, 17, 70, MaxTokens} {
		for _, reach := range []int{localSpan().reach, globalSpan().reach} {
			for position := range tokenCount {
				work.attend(work.attended[:], h, position-position%tileTokens, reach, tokenCount)
				expectClose(t, "attention", work.attended[position%tileTokens*hiddenSize:], exact(position, reach, tokenCount))
			}
		}
	}
}
