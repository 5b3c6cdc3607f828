package notify

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// The types of message, as a webhook sees them.
const (
	TypeDelivered = wire.TypeDelivered
	TypeRolledUp  = wire.TypeRolledUp
	TypeDigest    = wire.TypeDigest
	TypeTest      = wire.TypeTest
)

// Message is one alert, or the best of several. A mailbox stores its JSON, which is read back as a wire.Message.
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

// Single returns the message's one item, unless the message is a roll-up or a digest.
func (m Message) Single() (Item, bool) {
	if m.Type == TypeRolledUp || m.Type == TypeDigest || len(m.Items) != 1 {
		return Item{}, false
	}
	return m.Items[0], true
}

// priority says how loudly the message arrives: critical if any of its alerts is, and low if all of them are.
func (m Message) priority() domain.Priority {
	low := 0
	for _, item := range m.Items {
		switch {
		case item.critical():
			return domain.Critical
		case item.Priority == domain.Low || item.Resolved:
			low++
		}
	}
	if low > 0 && low == len(m.Items) && m.More == 0 {
		return domain.Low
	}
	return domain.Normal
}

// keepFirst returns a list of its first n items, which counts the others under More.
func (m Message) keepFirst(n int) Message {
	for _, item := range m.Items[n:] {
		if !item.Held {
			m.More++
		}
	}
	m.Items = m.Items[:n]
	return m
}
