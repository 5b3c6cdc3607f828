// Package notify turns a message into each service's own request, tries once to send it, and says
// what the answer means. Pacing, retries and roll-ups are the caller's.
package notify

import (
	"time"

	"feedme/shared/domain"
)

// The types of message, as a webhook sees them.
const (
	TypeDelivered = "alert.delivered"
	TypeRolledUp  = "alerts.rolled_up"
	TypeDigest    = "alerts.digest"
	TypeTest      = "test"
)

// Message is one alert, or the best of several.
type Message struct {
	// ID stays the same when the message is sent again. It is a webhook's webhook-id.
	ID   string    `json:"id"`
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// Heading introduces a roll-up or a digest.
	Heading string `json:"heading,omitempty"`
	// Items are in order of importance, with the held ones last.
	Items []Item `json:"items"`
	// More counts the alerts that are not among Items.
	More int `json:"more,omitempty"`
	// MoreURL is a signed page with all the alerts.
	MoreURL string `json:"more_url,omitempty"`
	// HeldCount is how many alerts the filter held in the time that a digest covers.
	HeldCount int `json:"held_count,omitempty"`
	// TeachURL is the Teach page, which a digest links to.
	TeachURL string `json:"teach_url,omitempty"`
	// UnsubscribeURL is a signed link that stops an e-mail destination. See link.UnsubscribeURL.
	UnsubscribeURL string `json:"-"`
	// Plain asks for the service's plainest form, as a last resort after it refused the message.
	Plain bool `json:"-"`
}

// Item is one alert in a message. Its text is plain, and any part may be absent.
type Item struct {
	AlertID string `json:"alert_id,omitempty"`
	Title   string `json:"title"`
	// URL is where the title leads.
	URL     string   `json:"url,omitempty"`
	Authors []string `json:"authors,omitempty"`
	Source  string   `json:"source,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	// Up, Down and Open are signed links, which act on a POST with an empty body.
	Up   string `json:"up,omitempty"`
	Down string `json:"down,omitempty"`
	Open string `json:"open,omitempty"`
	// Held marks, in a digest, the best of what was held.
	Held bool `json:"held,omitempty"`
	// Priority says how loudly the alert arrives. Empty means normal.
	Priority domain.Priority `json:"priority,omitempty"`
	// Resolved marks the end of a problem, which never pages anyone.
	Resolved bool `json:"resolved,omitempty"`
	// Data is the alert as a webhook gets it.
	Data any `json:"data,omitempty"`
}

// Single returns the message's one item, unless the message is a roll-up or a digest.
func (m Message) Single() (Item, bool) {
	if m.Type == TypeRolledUp || m.Type == TypeDigest || len(m.Items) != 1 {
		return Item{}, false
	}
	return m.Items[0], true
}
