package domain

// Alarm names the alarm of which the alert is one state, such as firing or resolved. It is empty for an alert
// without attributes.fingerprint. The source is part of the name, because two monitors may number their checks alike.
func (a Alert) Alarm() string {
	fingerprint := a.Attributes["fingerprint"].Strings()
	if len(fingerprint) != 1 || fingerprint[0] == "" {
		return ""
	}
	return HashID(16, a.Source, fingerprint[0])
}
