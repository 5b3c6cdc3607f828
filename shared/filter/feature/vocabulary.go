package feature

import "math/bits"

// Vocabulary has each stem of a text once, in order of first appearance.
type Vocabulary struct {
	Entries []Entry
	// slots is a hash table of the entries' places plus one, and is at most a quarter full. A reason looks up
	// hundreds of keys, which are hashes already, and a map would take four times as long.
	slots []uint32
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
	return Vocabulary{Entries: make([]Entry, 0, terms), slots: make([]uint32, 4<<bits.Len(uint(terms)))}
}

// Has reports whether the text has the stem with a key.
func (v *Vocabulary) Has(key uint32) bool { return *v.slot(key) != 0 }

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

// add counts an occurrence, and reports whether it is the first.
func (v *Vocabulary) add(term *Term) bool {
	slot := v.slot(term.Key)
	if *slot != 0 {
		v.Entries[*slot-1].Count++
		return false
	}
	v.Entries = append(v.Entries, Entry{Term: term, Key: term.Key, Count: 1})
	*slot = uint32(len(v.Entries))
	return true
}
