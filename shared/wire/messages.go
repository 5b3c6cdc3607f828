package wire

import (
	"time"

	"feedme/shared/domain"
)

// The types of message.
const (
	TypeDelivered = "alert.delivered"
	TypeRolledUp  = "alerts.rolled_up"
	TypeDigest    = "alerts.digest"
	TypeTest      = "test"
)

// Message is what a desktop monitor collects: one alert, or the best of several.
type Message struct {
	// ID stays the same when the message is sent again.
	ID   string    `json:"id"`
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// Heading introduces a roll-up or a digest.
	Heading string `json:"heading,omitempty"`
	// Items are in order of importance, with the held ones last.
	Items []MessageItem `json:"items"`
	// More counts the alerts that are not among Items.
	More int `json:"more,omitempty"`
	// MoreURL is a signed page with all the alerts.
	MoreURL string `json:"more_url,omitempty"`
}

// MessageItem is one alert in a message. Its text is plain, and any part may be absent.
type MessageItem struct {
	AlertID string `json:"alert_id,omitempty"`
	Title   string `json:"title"`
	// URL is where the title leads.
	URL     string `json:"url,omitempty"`
	Source  string `json:"source,omitempty"`
	Summary string `json:"summary,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Up, Down and Open are signed links, which act on a POST with an empty body.
	Up   string `json:"up,omitempty"`
	Down string `json:"down,omitempty"`
	Open string `json:"open,omitempty"`
	// Held marks, in a digest, the best of what was held.
	Held bool `json:"held,omitempty"`
	// Priority says how loudly the alert arrives. Empty means normal.
	Priority domain.Priority `json:"priority,omitempty"`
	// Data is the alert as a webhook gets it.
	Data any `json:"data,omitempty"`
}

// Single returns the message's one item, unless the message is a roll-up or a digest.
func (m Message) Single() (MessageItem, bool) {
	if m.Type == TypeRolledUp || m.Type == TypeDigest || len(m.Items) != 1 {
		return MessageItem{}, false
	}
	return m.Items[0], true
}
