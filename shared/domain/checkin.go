package domain

import "time"

// CheckIn is the record of a few held alerts that a destination was asked about.
type CheckIn struct {
	Sent        time.Time `cbor:"1,keyasint"`
	Draws       []Draw    `cbor:"2,keyasint"`
	Destination string    `cbor:"3,keyasint"`
}

// Draw is a held alert that chance picked for a check-in.
type Draw struct {
	Alert string `cbor:"1,keyasint"`
	// Chance is the probability that it had of being picked.
	Chance float32 `cbor:"2,keyasint"`
	// Rated marks an alert that the user had found and rated already. It is not shown, but it stays in the sample:
	// people find what they like, so leaving it out would hide misses.
	Rated bool `cbor:"3,keyasint,omitempty"`
}

// Shown lists the alerts that the check-in asked about.
func (c CheckIn) Shown() []string {
	var shown []string
	for _, draw := range c.Draws {
		if !draw.Rated {
			shown = append(shown, draw.Alert)
		}
	}
	return shown
}

// NextCheckIn is what an outbox remembers between check-ins.
type NextCheckIn struct {
	// Since is when the wait for the next digest time began. It is zero while the filter seems to hold nothing for
	// the destination, which then needs no timer.
	Since time.Time `cbor:"1,keyasint,omitzero"`
	// Previous is when the last check-in was made. The next one draws from what was held after that.
	Previous time.Time `cbor:"2,keyasint,omitzero"`
}
