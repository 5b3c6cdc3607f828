package domain

import "time"

// Outbox is the state of a destination's worker.
type Outbox struct {
	// Request collects what was asked of the outbox since a worker last looked. Anyone may add to it.
	Request Request `cbor:"Request"`
	Lease   Lease   `cbor:"Lease,omitzero"`
	// Timer is when the next filed wake is due. A worker that needs no earlier one files none.
	Timer time.Time `cbor:"Timer,omitzero"`
	// LastTest is the result of the latest test message. The api step sends that itself, without a worker.
	LastTest Test `cbor:"LastTest,omitzero"`
	// Progress is written by the holder of the lease alone.
	Progress Progress `cbor:"Progress"`
}

// MayHavePending reports whether the outbox's pending rows are worth reading.
func (o Outbox) MayHavePending() bool { return o.Request.Rescan || o.Lease.Holder != "" }

// Request says what an outbox's worker should do.
type Request struct {
	// Rescan reads the user and the pending rows afresh. It stays set for as long as there are such rows.
	Rescan bool `json:"rescan,omitempty" cbor:"rescan,omitempty"`
	// Resume also ends a pause or a backoff.
	Resume bool `json:"resume,omitempty" cbor:"resume,omitempty"`
	// Resend also queues again every delivery that was given up.
	Resend bool `json:"resend,omitempty" cbor:"resend,omitempty"`
}

// Merge returns a request that asks for both.
func (r Request) Merge(other Request) Request {
	return Request{Rescan: r.Rescan || other.Rescan, Resume: r.Resume || other.Resume, Resend: r.Resend || other.Resend}
}

// Earlier returns the earlier of two alerts' ids. If one is empty, it returns the other.
func Earlier(a, b string) string {
	if a == "" || b != "" && b < a {
		return b
	}
	return a
}

// Lease lets one worker at a time send to a destination.
type Lease struct {
	Holder string    `cbor:"Holder"`
	Until  time.Time `cbor:"Until"`
	// Epoch names one run of the embedded server, so that a restart voids its leases.
	Epoch string `cbor:"Epoch,omitempty"`
}

// Progress is what a destination's worker remembers between runs.
type Progress struct {
	Health Health `cbor:"Health,omitzero"`
	// TakesUrgent is set once an urgent alert has been routed here. The user then hears of an outage early.
	TakesUrgent bool `cbor:"TakesUrgent,omitempty"`

	// NotBefore is the earliest time for the next message, by the service's pace or its Retry-After.
	NotBefore time.Time `cbor:"NotBefore,omitzero"`
	// Recent has the times of the last minute's messages to a calm destination.
	Recent []time.Time `cbor:"Recent,omitempty"`
	// LastRollUp is when a roll-up last got through. RollUp has the tries of the one that is failing, if any.
	LastRollUp time.Time `cbor:"LastRollUp,omitzero"`
	RollUp     Failure   `cbor:"RollUp,omitzero"`

	// Today counts the messages of Day, the user's date, against the daily cap.
	Day   string `cbor:"Day,omitempty"`
	Today int    `cbor:"Today,omitempty"`
	Bar   Bar    `cbor:"Bar,omitzero"`

	Daily   NextDigest  `cbor:"Daily,omitzero"`
	Weekly  NextDigest  `cbor:"Weekly,omitzero"`
	CheckIn NextCheckIn `cbor:"CheckIn,omitzero"`
	Sequel  Sequel      `cbor:"Sequel,omitzero"`
	// LastBundled is the latest alert that went in a roll-up or digest. Looking up a later alert reads no bundles.
	LastBundled string `cbor:"LastBundled,omitempty"`

	// Expired counts the alerts that left the history unsent, for the next notice to report.
	// LastExpired is when the latest of them was given up.
	Expired     int       `cbor:"Expired,omitempty"`
	LastExpired time.Time `cbor:"LastExpired,omitzero"`
	// ResendAfter is set while what was given up is being queued again. It is the last alert looked at so far.
	ResendAfter string `cbor:"ResendAfter,omitempty"`
}

// Digest returns the state of the Daily or the Weekly digest.
func (p *Progress) Digest(timing Timing) *NextDigest {
	if timing == Weekly {
		return &p.Weekly
	}
	return &p.Daily
}

// Bar is the score that an alert needs to be among the best of a day, which a daily cap lets through.
type Bar struct {
	// Score is zero if every alert fits under the cap.
	Score float32 `cbor:"1,keyasint,omitempty"`
	// Cap is the daily cap that it was worked out for, and Until is when it must be worked out again.
	Cap   int       `cbor:"2,keyasint,omitempty"`
	Until time.Time `cbor:"3,keyasint,omitzero"`
}

// NextDigest marks where in the user's history a digest begins. Its alerts have no rows of their own: they
// are the decisions from there on that were routed to it, and have not been sent.
type NextDigest struct {
	// From is the id of its earliest alert, and is empty while it has none. Since is when it got its first alert: it
	// goes at the first digest time after that.
	From  string    `cbor:"1,keyasint,omitempty"`
	Since time.Time `cbor:"2,keyasint,omitzero"`
	// Capped is set once it also has instant alerts that the daily cap kept back.
	Capped bool `cbor:"3,keyasint,omitempty"`
	// Previous is when the digest before it was made.
	Previous time.Time `cbor:"4,keyasint,omitzero"`
	// Failure is set once sending it has failed.
	Failure
}

// Sequel is the rest of a digest that did not fit in one of the service's messages.
type Sequel struct {
	Bundle string `cbor:"1,keyasint,omitempty"`
	// Shown counts the alerts that its messages have shown so far.
	Shown int `cbor:"2,keyasint,omitempty"`
}
