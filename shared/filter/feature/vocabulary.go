package feature

import (
	"cmp"
	"math/bits"
	"slices"
)

// Vocabulary has each stem of a text once.
type Vocabulary struct {
	Entries []Entry
	// slots is a hash table of the entries' places plus one, and is at most half full. A reason looks up
	// hundreds of keys, which are hashes already and need none of a map's hashing.
	slots []uint32
	// mayHave has a bit for the top of each key, which rules out nearly all of those lookups at once.
	mayHave [64]uint64
}

// Entry is a stem, and how often a text has it.
type Entry struct {
	// Term is its first occurrence, and Key is that term's.
	Term  *Term
	Key   uint32
	Count uint32
}

// newVocabulary has room for a number of terms.
func newVocabulary(terms int) Vocabulary {
	return Vocabulary{Entries: make([]Entry, 0, terms), slots: make([]uint32, 2<<bits.Len(uint(terms)))}
}

// Has reports whether the text has the stem with a key.
func (v *Vocabulary) Has(key uint32) bool {
	return v.mayHave[key>>26]>>(key>>20%64)&1 == 1 && *v.slot(key) != 0
}

// slot returns the slot that has a key, or the empty one where it belongs.
func (v *Vocabulary) slot(key uint32) *uint32 {
	mask := uint32(len(v.slots) - 1)
	for i := key >> 1; ; i++ { // the lowest bit of a key is always set
		slot := &v.slots[i&mask]
		if *slot == 0 || v.Entries[*slot-1].Key == key {
			return slot
		}
	}
}

// add counts terms. New stems go last.
func (v *Vocabulary) add(terms []*Term) {
	for _, term := range terms {
		slot := v.slot(term.Key)
		if *slot == 0 {
			v.Entries = append(v.Entries, Entry{Term: term, Key: term.Key})
			*slot = uint32(len(v.Entries))
			v.mayHave[term.Key>>26] |= 1 << (term.Key >> 20 % 64)
		}
		v.Entries[*slot-1].Count++
	}
}

// sortByCount puts the entries from a place on in order of their counts, the highest first. Ties keep their order.
func (v *Vocabulary) sortByCount(from int) {
	slices.SortStableFunc(v.Entries[from:], func(a, b Entry) int { return cmp.Compare(b.Count, a.Count) })
	clear(v.slots)
	for i, entry := range v.Entries {
		*v.slot(entry.Key) = uint32(i + 1)
	}
}
