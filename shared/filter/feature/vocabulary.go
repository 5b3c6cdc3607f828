package feature

import "slices"

// Vocabulary has each stem of a text once, in order of first appearance.
type Vocabulary struct {
	Entries []Entry
	// mayHave has a bit set for each entry, which its key picks. Most keys that are asked for are absent, and one
	// look at this settles those several times faster than a map would.
	mayHave [32]uint64
}

// Entry is a stem, and how often a text has it.
type Entry struct {
	// Term is its first occurrence, and Key is that term's.
	Term  *Term
	Key   uint32
	Count uint32
}

// Has reports whether the text has the stem with a key.
func (v *Vocabulary) Has(key uint32) bool { return v.index(key) >= 0 }

func (v *Vocabulary) index(key uint32) int {
	word, bit := bitOf(key)
	if v.mayHave[word]&bit == 0 {
		return -1
	}
	return slices.IndexFunc(v.Entries, func(e Entry) bool { return e.Key == key })
}

// bitOf picks a bit of mayHave by the top of a key. The lowest bit of a key is always set.
func bitOf(key uint32) (word uint32, bit uint64) { return key >> 27, 1 << (key >> 21 & 63) }

func (v *Vocabulary) reserve(terms int) { v.Entries = slices.Grow(v.Entries, terms) }

// add counts an occurrence, and reports whether it is the first.
func (v *Vocabulary) add(term *Term) bool {
	if i := v.index(term.Key); i >= 0 {
		v.Entries[i].Count++
		return false
	}
	word, bit := bitOf(term.Key)
	v.mayHave[word] |= bit
	v.Entries = append(v.Entries, Entry{Term: term, Key: term.Key, Count: 1})
	return true
}
