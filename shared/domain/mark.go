package domain

// Mark is what FeedMe remembers of a feed's entry, to know it again at the next poll. It has a hash of each field
// that can tell the entry from another, or zero where the entry lacks the field. Package feed makes and compares marks.
// One takes at most 71 bytes as CBOR, so those of the largest feed fit one table item.
type Mark struct {
	_    struct{} `cbor:",toarray"`
	GUID uint64
	// Stem is the GUID without its fragment, where some publishers count revisions.
	Stem uint32
	Link uint64
	// Page is the link without its query.
	Page  uint32
	Title uint32
	Text  uint32
	// Date is the entry's date in seconds since 1970, wrapped to 32 bits.
	Date uint32
	// Shared has a bit for each field whose value the feed also gives to other entries, such as one link for all.
	// Such a field cannot identify the entry.
	Shared uint8
	// Alert is the id of the entry's alert.
	Alert string
}
