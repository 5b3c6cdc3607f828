package queue

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxGroupBytes leaves room, within the 128 that SQS allows, to mark a group as urgent.
const maxGroupBytes = 120

// Escape spells a JSON document in the characters that SQS accepts. The others can occur only inside
// strings, where an escape means the same. Bytes that are not UTF-8 become U+FFFD, as in any JSON reader.
func Escape(body []byte) string {
	var b strings.Builder
	b.Grow(len(body))
	for _, r := range string(body) {
		if r == 0xFFFE || r == 0xFFFF || r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Check returns ErrLimit if there is no such queue, or if SQS would refuse one of the messages.
func Check(to Name, messages ...Message) error {
	if !slices.Contains(Names, to) {
		return fmt.Errorf("%w: there is no queue %q", ErrLimit, to)
	}
	unprintable := func(r rune) bool { return r <= ' ' || r > '~' }
	for _, m := range messages {
		size := len(m.Body)
		if size > MaxBodyBytes/len(`\u0000`) { // nothing smaller can outgrow the limit
			size = len(Escape(m.Body))
		}
		switch {
		case size == 0 || size > MaxBodyBytes:
			return fmt.Errorf("%w: a body has %d bytes, not 1 to %d", ErrLimit, size, MaxBodyBytes)
		case m.Delay > MaxDelay:
			return fmt.Errorf("%w: a delay of %s is over %s", ErrLimit, m.Delay, MaxDelay)
		case to == Train && m.Delay > 0:
			return fmt.Errorf("%w: %s takes no delay", ErrLimit, to)
		case to == Train && m.Group == "":
			return fmt.Errorf("%w: %s needs a group", ErrLimit, to)
		case len(m.Group) > maxGroupBytes || strings.ContainsFunc(m.Group, unprintable):
			return fmt.Errorf("%w: a group is at most %d ASCII letters, digits or punctuation", ErrLimit, maxGroupBytes)
		}
	}
	return nil
}

// DelaySeconds is the delay as SQS takes it.
func (m Message) DelaySeconds() int32 {
	roundedUp := (m.Delay + time.Second - 1) / time.Second
	return int32(max(0, roundedUp))
}
