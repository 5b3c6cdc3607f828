package domain

import (
	"slices"
	"testing"
)

func TestAnEntrySetIsStoredWholeAndSmall(t *testing.T) {
	var set EntrySet
	for i := range EntryID(60_000) { // FreshRSS's ids are microseconds, and these are a quarter of an hour apart
		set = append(set, 1_800_000_000_000_000+i*900_000_000)
	}
	data, err := set.MarshalBinary()
	if err != nil || len(data) > 310_000 {
		t.Fatalf("it takes %d bytes (%v)", len(data), err)
	}
	var read EntrySet
	if err := read.UnmarshalBinary(data); err != nil || !slices.Equal(read, set) {
		t.Errorf("it was read back as %d entries (%v)", len(read), err)
	}
	if err := read.UnmarshalBinary(data[:3]); err == nil {
		t.Error("a set that breaks off was read")
	}
}
