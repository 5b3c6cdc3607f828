package domain

import (
	"iter"
	"slices"
)

// RecentAlerts is how many alerts a Recent remembers. It must fit the bits of Recent.Sent.
const RecentAlerts = 32

// Recent is a team's latest alerts, which the filter compares a new one with. One small record serves all the
// members, so deciding an alert reads nobody's history.
type Recent struct {
	// Alerts has the newest first.
	Alerts []Trace `cbor:"1,keyasint"`
	// Sent has, for each user, bit i set if they were sent Alerts[i].
	Sent map[string]uint32 `cbor:"2,keyasint,omitempty"`
}

// Trace is what later alerts need to know of an earlier one. Source, Resource and Author are hashes, and
// are zero if the alert has no such field.
type Trace struct {
	_ struct{} `cbor:",toarray"`
	// Decided is in Unix seconds.
	Decided   int64
	Source    uint32
	Resource  uint32
	Author    uint32
	Signature Signature
}

// Signature is a MinHash of an alert's words, by which the filter measures the novelty of later alerts.
type Signature [24]byte

// Add remembers an alert and the users who were sent it, and forgets the oldest.
func (r *Recent) Add(alert Trace, sentTo []string) {
	kept := r.Alerts[:min(len(r.Alerts), RecentAlerts-1)]
	r.Alerts = slices.Insert(kept, 0, alert)

	sent := make(map[string]uint32, len(r.Sent))
	for user, bits := range r.Sent {
		if bits<<1 != 0 {
			sent[user] = bits << 1
		}
	}
	for _, user := range sentTo {
		sent[user] |= 1
	}
	r.Sent = sent
}

// AddNewest adds the n newest alerts of another Recent, in their order and with who was sent them.
func (r *Recent) AddNewest(from Recent, n int) {
	for i, alert := range slices.Backward(from.Alerts[:min(n, len(from.Alerts))]) {
		var sentTo []string
		for user, bits := range from.Sent {
			if bits>>i&1 == 1 {
				sentTo = append(sentTo, user)
			}
		}
		r.Add(alert, sentTo)
	}
}

// SentTo yields the alerts that a user was sent, newest first.
func (r Recent) SentTo(user string) iter.Seq[Trace] {
	return func(yield func(Trace) bool) {
		bits := r.Sent[user]
		for i, alert := range r.Alerts {
			if bits>>i&1 == 1 && !yield(alert) {
				return
			}
		}
	}
}
