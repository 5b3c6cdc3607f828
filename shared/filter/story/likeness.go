package story

import (
	"iter"
	"math"
)

// How alike two alerts must be. docs/stories.md has the figures that these give.
const (
	// meaningShare is the weight of meaning, against that of the titles' words.
	meaningShare = 0.7
	// Headlines alone must reach closeHeadlines. A summary adds the background that all the events of a subject
	// share, so each one raises the threshold.
	closeHeadlines = 0.36
	perSummary     = 0.035
	// closeByWords is the threshold where either alert has no sentence vector. They must also share minSharedWords.
	closeByWords   = 0.45
	minSharedWords = 3
	// perWindow is what the threshold has risen by at the end of the Window. Outlets tell of an event within hours, and
	// what comes a day later is more often its next turn.
	perWindow = 0.12
	// resembling is the share of the threshold that an alert must reach with a story's first telling.
	resembling = 0.7
)

// alike yields the entries that resemble one, each with its likeness as a multiple of the threshold.
func (x *Index) alike(asked *entry) iter.Seq2[*entry, float64] {
	return func(yield func(*entry, float64) bool) {
		x.compareWords(asked)
		offer := func(other *entry, similarity, threshold float64) bool {
			apart := asked.arrived.Sub(other.arrived).Abs()
			likeness := similarity / (threshold + perWindow*float64(apart)/float64(Window))
			return apart > Window || likeness < resembling || yield(other, likeness)
		}
		for _, place := range x.sharing {
			shared := x.shared[place]
			if shared.count < minSharedWords {
				continue
			}
			other := x.entries[place]
			byWordsAlone := asked.point == nil || other.point == nil
			if byWordsAlone && !offer(other, x.wordCosine(asked, other, shared), closeByWords) {
				return
			}
		}
		if asked.point == nil {
			return
		}
		for place, other := range x.entries {
			if other.point == nil {
				continue
			}
			similarity := meaningShare * x.meaningCosine(asked, other)
			if shared := x.shared[place]; shared.count > 0 {
				similarity += (1 - meaningShare) * x.wordCosine(asked, other, shared)
			}
			if similarity >= resembling*closeHeadlines && !offer(other, similarity, thresholdFor(asked, other)) {
				return
			}
		}
	}
}

func thresholdFor(a, b *entry) float64 {
	threshold := closeHeadlines
	if a.HasSummary {
		threshold += perSummary
	}
	if b.HasSummary {
		threshold += perSummary
	}
	return threshold
}

// meaningCosine compares two meanings as seen from the centre.
func (x *Index) meaningCosine(a, b *entry) float64 {
	return (a.point.dot(b.point) - a.alongCentre - b.alongCentre + x.centreSquared) / (a.length * b.length)
}

// sharedWords is what two titles have in common.
type sharedWords struct {
	count  int
	weight float64
}

// entriesPerWord is how many of the latest titles with a word are looked at. A word that more have says little.
const entriesPerWord = 32

// compareWords fills in x.shared and x.sharing for a title.
func (x *Index) compareWords(asked *entry) {
	for _, place := range x.sharing {
		x.shared[place] = sharedWords{}
	}
	x.sharing = x.sharing[:0]
	for len(x.shared) < len(x.entries) {
		x.shared = append(x.shared, sharedWords{})
	}

	forgotten := x.added - len(x.entries)
	for _, word := range asked.Words {
		weight := x.weight(word)
		having := x.byWord[word]
		for _, position := range having[max(0, len(having)-entriesPerWord):] {
			place := position - forgotten
			if x.shared[place].count == 0 {
				x.sharing = append(x.sharing, place)
			}
			x.shared[place].count++
			x.shared[place].weight += weight
		}
	}
}

// wordCosine compares two titles, in which a rare word counts for more.
func (x *Index) wordCosine(a, b *entry, shared sharedWords) float64 {
	return shared.weight / math.Sqrt(x.totalWeight(a)*x.totalWeight(b))
}

func (x *Index) totalWeight(e *entry) (total float64) {
	for _, word := range e.Words {
		total += x.weight(word)
	}
	return total
}

// unseenTitles is how many titles a word is taken to be absent from, besides the index's. Otherwise the words of a
// team's first story would look common.
const unseenTitles = 200

// weight is the square of a word's inverse document frequency.
func (x *Index) weight(word uint32) float64 {
	rarity := math.Log(float64(len(x.entries)+unseenTitles) / float64(len(x.byWord[word])+1))
	return rarity * rarity
}
