package domain

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"time"
)

// Ids use a lower-case alphabet in byte order, so they sort as the bytes that they encode.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// RandomID returns n random characters, five bits each.
func RandomID(n int) string {
	raw := make([]byte, n)
	_, _ = rand.Read(raw) // never fails, by its contract
	return idEncoding.EncodeToString(raw)[:n]
}

// HashID returns n characters, at most 52, that depend only on parts.
func HashID(n int, parts ...string) string {
	joined := make([]byte, 0, 256) // on the stack, since each alert takes a dozen of these hashes
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, 0)
		}
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	var id [52]byte
	idEncoding.Encode(id[:], sum[:])
	return string(id[:n])
}

// AlertID makes an id that sorts by arrival, to the millisecond, and then by position among the alerts that came
// together. Different seeds give different ids to alerts that have the same time and position.
func AlertID(arrived time.Time, position int, seed string) string {
	raw := binary.BigEndian.AppendUint64(nil, uint64(arrived.UnixMilli())<<16|uint64(position&0xffff))
	return idEncoding.EncodeToString(raw) + HashID(7, seed)
}

// FirstAlertID returns a bound that sorts before the id of any alert that arrives from then on.
func FirstAlertID(from time.Time) string { return AlertID(from, 0, "")[:13] }

// Arrival returns the time in an id made by AlertID, and the zero time for any other string.
func Arrival(alertID string) time.Time {
	if len(alertID) != 20 {
		return time.Time{}
	}
	raw, err := idEncoding.DecodeString(alertID[:13])
	if err != nil || len(raw) != 8 {
		return time.Time{}
	}
	return time.UnixMilli(int64(binary.BigEndian.Uint64(raw) >> 16)).UTC()
}
