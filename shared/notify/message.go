package notify

import (
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// The types of message, as a webhook sees them.
const (
	TypeDelivered = wire.TypeDelivered
	TypeRolledUp  = wire.TypeRolledUp
	TypeDigest    = wire.TypeDigest
	TypeCheckIn   = wire.TypeCheckIn
	TypeTest      = wire.TypeTest
)

// Message is the API's type, since a mailbox stores a message as the API later serves it.
type Message = wire.Message

// Item is one alert in a Message.
type Item = wire.MessageItem

// priorityOf says how loudly the message arrives: critical if any of its alerts is, and low if all of them are.
// A check-in is never loud.
func priorityOf(m Message) domain.Priority {
	low := 0
	for _, item := range m.Items {
		switch {
		case isCritical(item):
			return domain.Critical
		case item.Priority == domain.Low || item.Resolved || item.Held:
			low++
		}
	}
	if low > 0 && low == len(m.Items) && m.More == 0 {
		return domain.Low
	}
	return domain.Normal
}

// isDetailed reports whether a list gives each alert a paragraph, where a roll-up gives it a line.
func isDetailed(m Message) bool { return m.Type == TypeDigest || m.Type == TypeCheckIn }

// keepFirst returns a list of its first n items, which counts the others under More.
func keepFirst(m Message, n int) Message {
	for _, item := range m.Items[n:] {
		if !item.Held && !item.SentBefore {
			m.More++
		}
	}
	if n < len(m.Items) {
		m.NoneURL = "" // it would answer for alerts that are not shown
	}
	m.Items = m.Items[:n]
	return m
}
