package domain

import (
	"encoding/binary"
	"errors"
	"slices"
)

// EntrySet is a set of a reader's entries, in rising order. Its methods leave it unchanged.
type EntrySet []EntryID

// NewEntrySet returns the set of some entries.
func NewEntrySet(ids ...EntryID) EntrySet { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// Has reports whether an entry is in the set.
func (s EntrySet) Has(id EntryID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

// With returns the entries that are in either set.
func (s EntrySet) With(other EntrySet) EntrySet { return NewEntrySet(slices.Concat(s, other)...) }

// Without returns the entries that are not in the other set.
func (s EntrySet) Without(other EntrySet) EntrySet {
	return slices.DeleteFunc(slices.Clone(s), other.Has)
}

// Within returns the entries that are in the other set too.
func (s EntrySet) Within(other EntrySet) EntrySet { return s.Without(s.Without(other)) }

// Above returns the entries that are higher than floor.
func (s EntrySet) Above(floor EntryID) EntrySet {
	first, _ := slices.BinarySearch(s, floor+1)
	return s[first:]
}

// Newest returns the n highest entries, or all if there are no more.
func (s EntrySet) Newest(n int) EntrySet { return s[max(len(s)-n, 0):] }

// MarshalBinary writes the steps between the entries. Most take a byte or two, so tens of thousands fit a record.
func (s EntrySet) MarshalBinary() ([]byte, error) {
	var data []byte
	var last EntryID
	for _, id := range s {
		data = binary.AppendUvarint(data, uint64(id-last))
		last = id
	}
	return data, nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *EntrySet) UnmarshalBinary(data []byte) error {
	*s = nil
	var last EntryID
	for len(data) > 0 {
		step, size := binary.Uvarint(data)
		if size <= 0 {
			return errors.New("a set of entries is damaged")
		}
		last += EntryID(step)
		*s = append(*s, last)
		data = data[size:]
	}
	return nil
}
