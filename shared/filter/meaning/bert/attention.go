package bert

import (
	"math"
	"sync"
)

// A span is how a layer sees positions: how far a token may look, and the angles that tell it how far it is looking.
type span struct {
	reach int
	// angles has, for each position, the cosines of a head's 16 angles and then their sines.
	angles [MaxTokens][headSize]float32
}

// Every third layer sees the whole text, and the others 64 places to either side.
var (
	globalSpan = sync.OnceValue(func() *span { return newSpan(MaxTokens, 150_000) })
	localSpan  = sync.OnceValue(func() *span { return newSpan(64, 160_000) })
)

func spanOfLayer(i int) *span {
	if i%3 == 0 {
		return globalSpan()
	}
	return localSpan()
}

func newSpan(reach int, theta float64) *span {
	const pairs = headSize / 2
	s := &span{reach: reach}
	for pair := range pairs {
		frequency := math.Pow(theta, -float64(pair)/pairs)
		for position := range s.angles {
			sin, cos := math.Sincos(float64(position) * frequency)
			s.angles[position][pair] = float32(cos)
			s.angles[position][pairs+pair] = float32(sin)
		}
	}
	return s
}

// rotate gives a token's queries or keys their position (rotary position embedding).
func (s *span) rotate(heads []float32, position int) {
	floats.rotate(heads, s.angles[position][:])
}

// keyStride is longer than a row of keys. With a power of two, a column would crowd into a few sets of the cache.
const keyStride = MaxTokens + tileColumns

// A head holds one attention head's share of every token.
type head struct {
	queries [MaxTokens * headSize]float32
	keys    [headSize * keyStride]float32 // transposed: a column for each token
	values  [MaxTokens * headSize]float32
}

func (h *head) setQuery(position int, query []float32) {
	copy(h.queries[position*headSize:], query[:headSize])
}

func (h *head) setKeyAndValue(position int, key, value []float32) {
	for i, x := range key[:headSize] {
		h.keys[i*keyStride+position] = x
	}
	copy(h.values[position*headSize:], value[:headSize])
}

// queryScale makes the product of a query and a key the power of two that softmax wants. [Pack] puts it into the
// queries' weights.
var queryScale = float32(math.Log2E / math.Sqrt(headSize))

// attend computes what a head gives to the tile of tokens that starts at first. The rows of out are hiddenSize
// apart, and those past the text's end get values that mean nothing.
func (s *scratch) attend(out []float32, h *head, first, reach, tokenCount int) {
	from := max(first-reach, 0)
	end := min(first+tileTokens+reach, tokenCount)
	columns := roundUp(end-from, tileColumns)

	multiplyFloats(s.scores[:], MaxTokens, h.queries[first*headSize:], headSize, h.keys[from:], keyStride, headSize, columns)
	for i := range min(tileTokens, tokenCount-first) {
		scores := s.scores[i*MaxTokens:][:columns]
		hide(scores[:max(first+i-reach, 0)-from])
		hide(scores[min(first+i+reach+1, end)-from:])
		floats.softmax(scores)
	}
	multiplyFloats(out, hiddenSize, s.scores[:], MaxTokens, h.values[from*headSize:], headSize, end-from, headSize)
}

// hide makes scores so low that their tokens get no attention.
func hide(scores []float32) {
	for i := range scores {
		scores[i] = -1e30
	}
}

func roundUp(n, multiple int) int {
	return (n + multiple - 1) / multiple * multiple
}
