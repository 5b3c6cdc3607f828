package bert

import (
	"bytes"
	"errors"
	"hash/crc32"
)

const (
	// slotCount leaves two slots in three empty, so that a search soon ends.
	slotCount = 1 << 19
	// spellingRoom is enough for all tokens' bytes.
	spellingRoom = 1_250_000
)

// A vocabulary is a hash table from spellings to tokens, made of flat arrays so that it can be used from a file.
type vocabulary struct {
	// slots hold a token plus one, or zero. A spelling is in the slot of its hash, or in one of the next.
	slots []uint32
	// Token i is spelled spellings[starts[i]:starts[i+1]].
	starts    []uint32
	spellings []byte
}

// find returns the token with a spelling, or noToken.
func (v *vocabulary) find(spelling []byte) int {
	entry := v.slots[v.slotOf(spelling)]
	if entry == 0 {
		return noToken
	}
	return int(entry - 1)
}

// slotOf returns the slot that has a spelling, or else the empty one where it belongs.
func (v *vocabulary) slotOf(spelling []byte) uint32 {
	for slot := crc32.Checksum(spelling, castagnoli) % slotCount; ; slot = (slot + 1) % slotCount {
		entry := v.slots[slot]
		if entry == 0 || bytes.Equal(v.spellings[v.starts[entry-1]:v.starts[entry]], spelling) {
			return slot
		}
	}
}

// fill puts the tokens, in the order of their numbers, into an empty vocabulary.
func (v *vocabulary) fill(spellings [][]byte) error {
	for token, spelling := range spellings {
		start := v.starts[token]
		if copy(v.spellings[start:], spelling) < len(spelling) {
			return errors.New("the tokens are longer than this model's")
		}
		v.starts[token+1] = start + uint32(len(spelling))
		v.slots[v.slotOf(spelling)] = uint32(token + 1)
	}
	return nil
}
