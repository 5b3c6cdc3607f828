package story

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

const (
	// maxWords is more than a headline has. A microblog's title is its whole post.
	maxWords = 24
	// stemLetters is how much of a word counts. Names keep about that much from one language or case to another,
	// as in Venezuela and Venezuelan, or Tarvo and Tarvos.
	stemLetters = 5
)

// NewSketch sketches an alert. Its sentence vector may be nil.
func NewSketch(alert domain.Alert, vector meaning.Vector) domain.Sketch {
	title, summary := alert.OwnText()
	return domain.Sketch{
		Alert:      alert.ID,
		Source:     alert.Source,
		Words:      wordKeys(title),
		Meaning:    coarsen(vector.Floats()),
		HasSummary: summary != "",
	}
}

// wordKeys returns a hash of each word that says something, sorted and without repeats.
func wordKeys(text string) []uint32 {
	terms := feature.Terms(text)
	keys := make([]uint32, 0, len(terms))
	for _, term := range terms[:min(len(terms), maxWords)] {
		keys = append(keys, feature.Hash(startOf(term.Stem)))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func startOf(word string) string {
	letters := 0
	for offset := range word {
		if letters == stemLetters {
			return word[:offset]
		}
		letters++
	}
	return word
}

// A sketch has two bits for each dimension of a sentence vector: whether it is negative, and whether it is large.
// They stand for -3, -1, 1 and 3. That is a quarter of the vector to store and to read, finds as many stories, and
// lets a few counts of bits compare two.
const (
	planeWords = meaning.Dimensions / 64
	planeBytes = meaning.Dimensions / 8
)

// coarsen returns the two planes of bits for a vector of length 1, or nil for none.
func coarsen(vector []float32) []byte {
	if len(vector) != meaning.Dimensions {
		return nil
	}
	distinct := meaning.Distinct(vector)
	var squares float64
	for _, value := range distinct {
		squares += float64(value * value)
	}
	usual := math.Sqrt(squares / meaning.Dimensions)

	planes := make([]byte, 2*planeBytes)
	for i, value := range distinct {
		if value < 0 {
			planes[i/8] |= 1 << (i % 8)
		}
		if math.Abs(float64(value)) > usual {
			planes[planeBytes+i/8] |= 1 << (i % 8)
		}
	}
	return planes
}

// point is a sketch's meaning, unpacked for arithmetic.
type point struct{ negative, large [planeWords]uint64 }

// pointOf returns nil for a sketch that has no meaning.
func pointOf(sketch domain.Sketch) *point {
	if len(sketch.Meaning) != 2*planeBytes {
		return nil
	}
	var p point
	for i := range planeWords {
		p.negative[i] = binary.LittleEndian.Uint64(sketch.Meaning[8*i:])
		p.large[i] = binary.LittleEndian.Uint64(sketch.Meaning[planeBytes+8*i:])
	}
	return &p
}

// at returns the value of one dimension.
func (p *point) at(dimension int) float64 {
	word, bit := dimension/64, dimension%64
	sign := 1 - 2*int(p.negative[word]>>bit&1)
	size := 1 + 2*int(p.large[word]>>bit&1)
	return float64(sign * size)
}

// dot is the dot product. Two values multiply to 1, to 3 if one is large, or to 9 if both are.
func (p *point) dot(q *point) float64 {
	sum := 0
	for i := range planeWords {
		opposed := p.negative[i] ^ q.negative[i]
		oneLarge := p.large[i] ^ q.large[i]
		bothLarge := p.large[i] & q.large[i]
		sum += signedCount(math.MaxUint64, opposed) + 2*signedCount(oneLarge, opposed) + 8*signedCount(bothLarge, opposed)
	}
	return float64(sum)
}

// signedCount counts some dimensions, each as -1 if it is among the opposed.
func signedCount(dimensions, opposed uint64) int {
	return bits.OnesCount64(dimensions) - 2*bits.OnesCount64(dimensions&opposed)
}
