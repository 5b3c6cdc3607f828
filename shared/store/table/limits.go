package table

import (
	"fmt"
	"time"
	"unicode/utf8"
)

// Expired reports whether reads and conditions must treat the item as absent.
func (it Item) Expired(now time.Time) bool {
	return !it.Expires.IsZero() && it.Expires.Unix() <= now.Unix()
}

// Size is the bytes that DynamoDB limits and bills. Attribute names count: each fixed attribute has
// a name of one letter, and each counter a prefix of one.
func (it Item) Size() int {
	size := 2 + len(it.Partition) + len(it.Sort)
	if it.Version != 0 {
		size += 1 + numberSize(it.Version)
	}
	if len(it.Data) > 0 {
		size += 1 + len(it.Data)
	}
	if !it.Expires.IsZero() {
		size += 1 + numberSize(it.Expires.Unix())
	}
	for name, n := range it.Counters {
		size += 1 + len(name) + numberSize(n)
	}
	return size
}

// numberSize is a byte for each two digits, one for the exponent and one for a minus sign.
func numberSize(n int64) int {
	size := 1
	if n < 0 {
		size++
	}
	for ; n != 0; n /= 100 {
		size++
	}
	return size
}

// CheckKeys returns ErrLimit if DynamoDB would refuse one of the keys.
func CheckKeys(keys ...Key) error {
	for _, k := range keys {
		switch {
		case k.Partition == "" || len(k.Partition) > MaxPartitionBytes:
			return limitf("a partition key has %d bytes, not 1 to %d", len(k.Partition), MaxPartitionBytes)
		case k.Sort == "" || len(k.Sort) > MaxSortBytes:
			return limitf("a sort key has %d bytes, not 1 to %d", len(k.Sort), MaxSortBytes)
		case !utf8.ValidString(k.Partition) || !utf8.ValidString(k.Sort):
			return limitf("a key is not UTF-8")
		}
	}
	return nil
}

// CheckRange returns ErrLimit if DynamoDB would refuse the query.
func CheckRange(r Range) error {
	for _, bound := range []string{r.From, r.To, r.After} {
		if bound == "" {
			bound = "open"
		}
		if err := CheckKeys(Key{r.Partition, bound}); err != nil {
			return err
		}
	}
	return nil
}

// CheckWrites returns ErrLimit unless the writes suit Table.Write.
func CheckWrites(writes []Write) error {
	for _, w := range writes {
		if w.Action != Put && w.Action != Delete {
			return limitf("only Put and Delete are allowed outside a transaction")
		}
	}
	_, err := checkEach(writes)
	return err
}

// CheckTransaction returns ErrLimit unless the writes suit Table.Transact.
func CheckTransaction(writes []Write) error {
	if len(writes) > MaxTransactWrites {
		return limitf("a transaction has %d writes, over %d", len(writes), MaxTransactWrites)
	}
	total, err := checkEach(writes)
	if total > MaxTransactionBytes {
		return limitf("a transaction has %d bytes, over %d", total, MaxTransactionBytes)
	}
	return err
}

func checkEach(writes []Write) (total int, err error) {
	seen := make(map[Key]bool, len(writes))
	for _, w := range writes {
		if err := CheckKeys(w.Key); err != nil {
			return 0, err
		}
		size := w.Size()
		switch {
		case seen[w.Key]:
			return 0, limitf("two writes name one item")
		case size > MaxItemBytes:
			return 0, limitf("an item has %d bytes, over %d", size, MaxItemBytes)
		case w.Action > Check || w.Version < 0 || w.If < Absent:
			return 0, limitf("a write has an unknown action or a negative version")
		case w.Action == Add && len(w.Counters) > MaxAdds:
			return 0, limitf("an Add names %d counters, over %d", len(w.Counters), MaxAdds)
		case w.Action == Add && w.If != Always:
			return 0, limitf("an Add takes no condition")
		case w.Action == Check && w.If == Always:
			return 0, limitf("a Check needs a condition")
		}
		for name := range w.Counters {
			if !utf8.ValidString(name) {
				return 0, limitf("a counter's name is not UTF-8")
			}
		}
		seen[w.Key] = true
		total += size
	}
	return total, nil
}

func limitf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}
