package domain

import "time"

// Alarm names the alarm of which the alert is one state, such as firing or resolved. It is empty for any other alert.
// The source is part of the name, because two monitors may number their checks alike.
//
// A state has attributes.fingerprint, and also attributes.status or attributes.state. A fingerprint alone is not
// enough: that of an SSH key is the same for many logins, and no login may be left out for a later one.
func (a Alert) Alarm() string {
	fingerprint := a.Attributes["fingerprint"].Strings()
	_, hasStatus := a.Attributes["status"]
	_, hasState := a.Attributes["state"]
	if len(fingerprint) != 1 || fingerprint[0] == "" || !hasStatus && !hasState {
		return ""
	}
	return HashID(16, a.Source, fingerprint[0])
}

// AlarmHistory is what an inbox remembers of one alarm, to put its next state in order.
type AlarmHistory struct {
	// Latest is the id of the alert with the alarm's latest state.
	Latest string `cbor:"1,keyasint"`
	// Began is when that state began. It is zero unless the monitor dates each state.
	Began time.Time `cbor:"2,keyasint,omitzero"`
	// Unresolved has the ids of the states since the last resolution, oldest first. The next resolution Resolves them.
	Unresolved []string `cbor:"3,keyasint,omitempty"`
}
