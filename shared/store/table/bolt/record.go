package bolt

import (
	"bytes"
	"encoding/binary"
	"time"

	"feedme/shared/store/table"
)

// appendKey writes the partition behind its length, so that no partition runs into another.
func appendKey(b []byte, k table.Key) []byte {
	b = binary.BigEndian.AppendUint16(b, uint16(len(k.Partition)))
	return append(append(b, k.Partition...), k.Sort...)
}

func encodeKey(k table.Key) []byte {
	return appendKey(make([]byte, 0, 2+len(k.Partition)+len(k.Sort)), k)
}

func decodeKey(stored string) table.Key {
	end := 2 + int(binary.BigEndian.Uint16([]byte(stored[:2])))
	return table.Key{Partition: stored[2:end], Sort: stored[end:]}
}

// record is a stored value, read only as far as conditions and billing need. The zero record is an
// absent item. On disk it is four varints (size, version, expiry, the length of the data), the data,
// the number of counters, and then each counter: the length of its name, the name, and its value.
type record struct {
	size           int
	version        int64
	expires        int64 // zero for never
	data, counters []byte
}

func expirySecond(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return max(1, t.Unix())
}

func encodeRecord(it table.Item, size int) []byte {
	const header = 8 // more than the size counts for the numbers before the data
	b := make([]byte, 0, header+size-len(it.Partition)-len(it.Sort))
	for _, n := range [...]int64{int64(size), it.Version, expirySecond(it.Expires), int64(len(it.Data))} {
		b = binary.AppendVarint(b, n)
	}
	b = append(b, it.Data...)
	b = binary.AppendVarint(b, int64(len(it.Counters)))
	for name, n := range it.Counters {
		b = appendSized(b, name)
		b = binary.AppendVarint(b, n)
	}
	return b
}

func varint(b []byte) (value int64, rest []byte) {
	value, n := binary.Varint(b)
	return value, b[n:]
}

// appendSized writes some bytes behind their length, and cutSized reads them.
func appendSized[T string | []byte](b []byte, content T) []byte {
	return append(binary.AppendVarint(b, int64(len(content))), content...)
}

func cutSized(b []byte) (content, rest []byte) {
	length, b := varint(b)
	return b[:length], b[length:]
}

// parseRecord takes no bytes for an absent item. The record points into b.
func parseRecord(b []byte) record {
	size, b := varint(b)
	version, b := varint(b)
	expires, b := varint(b)
	data, counters := cutSized(b)
	return record{size: int(size), version: version, expires: expires, data: data, counters: counters}
}

func (r record) live(now int64) bool { return r.size > 0 && (r.expires == 0 || r.expires > now) }

func (r record) meets(c table.Condition, now int64) bool {
	switch c {
	case table.Always:
		return true
	case table.Absent:
		return !r.live(now)
	default:
		return r.live(now) && r.version == int64(c)
	}
}

// item copies the record out of the file's memory.
func (r record) item(key table.Key) table.Item {
	it := table.Item{Key: key, Version: r.version}
	if len(r.data) > 0 {
		it.Data = bytes.Clone(r.data)
	}
	if r.expires != 0 {
		it.Expires = time.Unix(r.expires, 0).UTC()
	}
	count, b := varint(r.counters)
	if count == 0 {
		return it
	}
	it.Counters = make(map[string]int64, count)
	names := string(b) // one allocation for them all
	for range count {
		nameLength, rest := varint(b)
		offset := len(names) - len(rest)
		name := names[offset : offset+int(nameLength)]
		it.Counters[name], b = varint(rest[nameLength:])
	}
	return it
}
