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
	TypeTest      = wire.TypeTest
)

// Message and Item are the API's types, since a mailbox stores a message as the API later serves it.
type (
	Message = wire.Message
	Item    = wire.MessageItem
)

// priorityOf says how loudly the message arrives: critical if any of its alerts is, and low if all of them are.
func priorityOf(m Message) domain.Priority {
	low := 0
	for _, item := range m.Items {
		switch {
		case isCritical(item):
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
func keepFirst(m Message, n int) Message {
	for _, item := range m.Items[n:] {
		if !item.Held && !item.SentBefore {
			m.More++
		}
	}
	m.Items = m.Items[:n]
	return m
}
