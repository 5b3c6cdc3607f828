package inbound

import "feedme/shared/domain"

// monitorState is what a monitor says of the thing that it watches. It starts the alert's title.
type monitorState string

const (
	firing   monitorState = "Firing"
	noData   monitorState = "No data"
	resolved monitorState = "Resolved"
)

// status is the value of attributes.status, which is the same for every monitor.
func (s monitorState) status() string {
	if s == resolved {
		return "resolved"
	}
	return "firing"
}

// alert starts an operational alert about a subject. Identity tells the watched thing from all others; its hash
// is attributes.fingerprint, by which a receiver can pair a resolution with its firing.
func (s monitorState) alert(subject string, identity ...string) domain.Alert {
	return domain.Alert{
		Title:       string(s) + ": " + subject,
		Operational: true,
		Resolved:    s == resolved,
		Attributes: map[string]domain.Value{
			"status":      domain.Text(s.status()),
			"fingerprint": domain.Text(domain.HashID(20, identity...)),
		},
	}
}
