package bolt

import (
	"encoding/binary"
	"time"
)

// record is a stored message: four varints (sent, delay, failures, the group's length), the group, the body.
type record struct {
	sent     int64 // Unix nanoseconds
	delay    int64 // seconds
	failures int64
	group    string
	body     []byte
}

func keyOf(id uint64) []byte { return binary.BigEndian.AppendUint64(nil, id) }

func (r record) encode() []byte {
	b := make([]byte, 0, 16+len(r.group)+len(r.body))
	for _, n := range [...]int64{r.sent, r.delay, r.failures, int64(len(r.group))} {
		b = binary.AppendVarint(b, n)
	}
	return append(append(b, r.group...), r.body...)
}

// parseRecord returns a record whose body points into b.
func parseRecord(b []byte) record {
	var head [4]int64
	for i := range head {
		value, n := binary.Varint(b)
		head[i], b = value, b[n:]
	}
	return record{sent: head[0], delay: head[1], failures: head[2], group: string(b[:head[3]]), body: b[head[3]:]}
}

func (r record) entry(id uint64) entry {
	e := entry{id: id, group: r.group, failures: r.failures}
	if r.delay > 0 {
		e.due = r.sent + r.delay*int64(time.Second)
	}
	return e
}
