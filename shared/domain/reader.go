package domain

import "time"

// ReaderProduct is a feed reader that FeedMe can work inside.
type ReaderProduct string

// The readers.
const (
	Miniflux ReaderProduct = "Miniflux"
	FreshRSS ReaderProduct = "FreshRSS"
)

// ReaderInterval is the default minutes between polls of a reader. It is shorter than a feed's, because an unwanted
// entry stays unread until the next poll.
const ReaderInterval = 5

// Reader is a user's connection to their feed reader. A user has at most one.
//
// The connection also has a source, of kind ReaderAccount, by which it is scheduled and its failures are reported.
type Reader struct {
	Team    string        `cbor:"Team"`
	User    string        `cbor:"User"`
	Product ReaderProduct `cbor:"Product"`
	// Address is where the reader's Google Reader API starts.
	Address   string    `cbor:"Address"`
	Username  string    `cbor:"Username"`
	Password  string    `cbor:"Password"`
	Connected time.Time `cbor:"Connected"`
	// Mode is the one that the reader's feeds start in.
	Mode Mode `cbor:"Mode"`
	// MarkTellings also marks read the later tellings of a story whose first telling is in the reader.
	MarkTellings bool `cbor:"MarkTellings,omitempty"`
	// Leaving is set once the user has disconnected, until all that belongs to the connection is erased.
	Leaving bool `cbor:"Leaving,omitempty"`
	// Unmark is set with Leaving if the user wants the entries that FeedMe marked read to be marked unread again.
	Unmark bool `cbor:"Unmark,omitempty"`
}

// ReaderSourceID returns the id of the source that stands for a user's reader.
func ReaderSourceID(team, user string) string { return HashID(12, team, user, "reader") }

// FeedID returns the id of the source that stands for one of the reader's feeds. It is the same after connecting
// again, so rules that name the feed keep working.
func (r Reader) FeedID(stream string) string {
	return HashID(12, r.Team, r.User, r.Address, r.Username, stream)
}

// EntryID is a reader's number for an entry. An entry that the reader stores later gets a higher one.
type EntryID uint64

// ReaderProgress is what a poll compares the reader's lists with, to find the entries that need a look.
type ReaderProgress struct {
	// Floor is the highest entry that the reader had at connecting. FeedMe marks only later entries read.
	Floor EntryID `cbor:"Floor"`
	// Feeds is a hash of the reader's list of feeds at the last sync. While it stays the same, the user's sources
	// need no update.
	Feeds string `cbor:"Feeds,omitempty"`
	// Left and Marked have the listed entries that are known to be EntryLeft and EntryMarked.
	Left   EntrySet `cbor:"Left,omitempty"`
	Marked EntrySet `cbor:"Marked,omitempty"`
	// Starred has the stars that are accounted for, as an example or as a like.
	Starred EntrySet `cbor:"Starred,omitempty"`
	// ToImport has the stars from before connecting that are not examples yet.
	ToImport EntrySet `cbor:"ToImport,omitempty"`
	// ToCheck has entries that need a look although the reader's lists show no change, such as one liked in FeedMe.
	ToCheck EntrySet `cbor:"ToCheck,omitempty"`
	// Examples counts the stars that became examples.
	Examples int `cbor:"Examples,omitempty"`
}

// EntryState says what FeedMe has done to an entry in the reader.
type EntryState string

// The states. An entry goes through them in this order, and may skip some.
const (
	// EntryWaiting is an unread entry that waits for its decision.
	EntryWaiting EntryState = "waiting"
	// EntryMarking is stored before the reader is asked to mark the entry read.
	EntryMarking EntryState = "marking"
	// EntryMarked is an entry that FeedMe marked read.
	EntryMarked EntryState = "marked"
	// EntryLeft is an entry that is left to the user. FeedMe never marks it read from then on.
	EntryLeft EntryState = "left"
)

// ReaderEntry ties an entry of a reader to its alert.
type ReaderEntry struct {
	ID    EntryID    `cbor:"1,keyasint"`
	Alert string     `cbor:"2,keyasint"`
	State EntryState `cbor:"3,keyasint"`
	// Asked is when the entry became EntryMarking.
	Asked time.Time `cbor:"4,keyasint,omitzero"`
	// Starred is set while the entry has a star that FeedMe has seen.
	Starred bool `cbor:"5,keyasint,omitempty"`
	// StarLike is the time of the like that a star gave. Removing the star withdraws that like, but no later one.
	StarLike time.Time `cbor:"6,keyasint,omitzero"`
}
