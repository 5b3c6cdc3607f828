// Package table is DynamoDB's model cut to what FeedMe uses. Start at Table.
//
// Its adapters are dynamo, and bolt for one process. Both keep to DynamoDB's limits and pass the suite in
// tabletest, so what works on one works on the other.
package table

import (
	"context"
	"errors"
	"time"
)

// DynamoDB's limits. Every adapter enforces them, so what works on one fits the other.
const (
	MaxItemBytes        = 400 << 10
	MaxPartitionBytes   = 2048
	MaxSortBytes        = 1024
	MaxTransactWrites   = 100
	MaxTransactionBytes = 4 << 20
	// MaxAdds is how many counters one Add may name: an update expression holds 4 KB.
	MaxAdds = 250
)

// The errors that callers act on. Adapters wrap them.
var (
	// ErrCondition means that a write's condition did not hold. Nothing was written.
	ErrCondition = errors.New("table: a condition does not hold")
	// ErrContended means that other writes or throttling got in the way. Nothing was written; try again.
	ErrContended = errors.New("table: contended")
	// ErrLimit means that a request is past one of DynamoDB's limits. Trying again cannot help.
	ErrLimit = errors.New("table: past a limit")
)

// Key names an item. Neither part may be empty.
type Key struct {
	Partition string
	Sort      string
}

// Item is a record, a set of counters, or both.
type Item struct {
	Key
	// Version is a stamp, never zero, that the writer picks afresh for each Put that it may want to
	// make conditions on. Being unique, it also lets an adapter know its own write after a lost reply.
	Version int64
	Data    []byte
	// Counters are flat integer attributes. Any name is allowed.
	Counters map[string]int64
	// Expires, unless zero, is the second from which reads and conditions treat the item as absent.
	Expires time.Time
}

// Action is what a Write does.
type Action uint8

// The actions.
const (
	// Put replaces the item.
	Put Action = iota
	// Add adds to the counters that it names, starting absent ones at zero, and sets Version and Expires if given.
	// It takes no condition and is allowed in transactions only, where a lost reply cannot count twice.
	// Callers never add to an item that has expired.
	Add
	// Delete removes the item, if there is one.
	Delete
	// Check only tests its condition. It is allowed in transactions only.
	Check
)

// Condition guards a Write: Always, Absent, or the Version that the item must have.
type Condition int64

// The conditions that are not versions. Versions are positive.
const (
	Always Condition = 0
	Absent Condition = -1
)

// Write is one change to one item.
type Write struct {
	Action Action
	Item
	If Condition
}

// Consistency chooses between a read that sees every finished write and one at half the price.
type Consistency bool

// The two kinds of read.
const (
	Strong   Consistency = true
	Eventual Consistency = false
)

// Range selects items of one partition by sort key.
type Range struct {
	Partition string
	// From and To are inclusive bounds, in byte order. Empty means open.
	From, To string
	// After, if set, resumes behind this sort key in the direction of travel.
	After   string
	Reverse bool
	// Limit is the most items to return. Zero means all.
	Limit       int
	Consistency Consistency
}

// Table stores items durably. It is safe for concurrent use. After any error but those above, a write
// may or may not have happened.
type Table interface {
	// Get returns the items that exist. It takes any number of keys, repeated or not, and is no snapshot.
	Get(ctx context.Context, consistency Consistency, keys ...Key) (map[Key]Item, error)
	// Query returns items in key order. Fewer than Limit means that there are no more.
	Query(ctx context.Context, r Range) ([]Item, error)
	// Write makes any number of independent Puts and Deletes, to distinct items and in no set order.
	// applied[i] is false where the condition of writes[i] did not hold. After any error, some may have happened.
	Write(ctx context.Context, writes ...Write) (applied []bool, err error)
	// Transact makes all of the writes, to distinct items, or none.
	Transact(ctx context.Context, writes ...Write) error
	// Scan returns about limit items that follow after, in an order of the adapter's own, and the key
	// to go on from. The zero Key starts a scan and ends it. It is no snapshot, and is for backups only.
	Scan(ctx context.Context, after Key, limit int) (items []Item, next Key, err error)
}
