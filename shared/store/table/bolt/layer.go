package bolt

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"feedme/shared/store/table"
)

// layer has writes that are in the journal and not yet in the file: each partition's rows, in order.
type layer map[string][]row

// row is an item's latest record, which is never changed in place.
type row struct {
	sort  string
	value []byte
}

// deleted is the value of an item that was deleted. It parses as an absent record, but is not nil.
var deleted = []byte{}

func search(rows []row, sort string) (place int, found bool) {
	return slices.BinarySearchFunc(rows, sort, func(r row, sort string) int { return strings.Compare(r.sort, sort) })
}

// get returns nil if the layer has no write to the item.
func (l layer) get(key table.Key) []byte {
	rows := l[key.Partition]
	if place, found := search(rows, key.Sort); found {
		return rows[place].value
	}
	return nil
}

func (l layer) set(key table.Key, value []byte) {
	rows := l[key.Partition]
	place, found := search(rows, key.Sort)
	if found {
		rows[place].value = value
		return
	}
	l[key.Partition] = slices.Insert(rows, place, row{sort: key.Sort, value: value})
}

// within returns a partition's rows from one sort key up to, but not including, another.
func (l layer) within(partition, from, before string) []row {
	rows := l[partition]
	first, _ := search(rows, from)
	end, _ := search(rows, before)
	return rows[first:max(first, end)]
}

// inStoredOrder returns the layer's writes in the order of the file's keys, so that neighbours change the same pages.
func (l layer) inStoredOrder() []write {
	partitions := make([]string, 0, len(l))
	count := 0
	for partition, rows := range l {
		partitions = append(partitions, partition)
		count += len(rows)
	}
	slices.SortFunc(partitions, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	writes := make([]write, 0, count)
	for _, partition := range partitions {
		for _, r := range l[partition] {
			writes = append(writes, write{key: table.Key{Partition: partition, Sort: r.sort}, value: r.value})
		}
	}
	return writes
}

// layers are what lies over the file.
type layers struct {
	// fresh takes each commit's writes. settling has the earlier ones that a checkpoint is moving to the file.
	fresh, settling layer
}

// get returns nil if the file has the item's latest state.
func (l layers) get(key table.Key) []byte {
	if value := l.fresh.get(key); value != nil {
		return value
	}
	return l.settling.get(key)
}

// within returns a copy of the latest rows in a range.
func (l layers) within(partition, from, before string) []row {
	fresh := l.fresh.within(partition, from, before)
	settling := l.settling.within(partition, from, before)
	rows := make([]row, 0, len(fresh)+len(settling))
	for _, newer := range fresh {
		for len(settling) > 0 && settling[0].sort <= newer.sort {
			if settling[0].sort < newer.sort {
				rows = append(rows, settling[0])
			}
			settling = settling[1:]
		}
		rows = append(rows, newer)
	}
	return append(rows, settling...)
}

// from returns the latest values by their stored keys, from one of those on.
func (l layers) from(first []byte) map[string][]byte {
	values := map[string][]byte{}
	var key []byte
	for _, one := range []layer{l.settling, l.fresh} {
		for partition, rows := range one {
			for _, r := range rows {
				key = appendKey(key[:0], table.Key{Partition: partition, Sort: r.sort})
				if bytes.Compare(key, first) >= 0 {
					values[string(key)] = r.value
				}
			}
		}
	}
	return values
}
