package feature

import (
	"math/bits"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// ContextNames are the contextual attributes of Sen et al.'s Table 2, in the order of domain.Context.
var ContextNames = [len(domain.Context{})]string{
	"LastSimilar", "LastMinute", "ResourceConsistency", "ResourceDiversity",
	"ActivityConsistency", "ActivityDiversity", "SocialConsistency", "SocialDiversity",
}

// TraceOf returns what later alerts need to know of this one. Its resource is the attribute of
// that name, or else its link.
func TraceOf(alert domain.Alert) domain.Trace {
	short := func(s string) uint32 {
		if s == "" {
			return 0
		}
		return uint32(mix(hash(s))>>32) | 1
	}
	resource := strings.Join(alert.Attributes["resource"].Strings(), "\x00")
	if resource == "" {
		resource = alert.URL
	}
	return domain.Trace{Resource: short(resource), Author: short(text.Fold(alert.Author()))}
}

// ContextOf relates an alert to those that a user was sent before it, newest first. Counts over the
// last minute fall into the buckets 0, 1, 2 to 3, and more. The last alert of the same resource
// came never, within a minute, within an hour, or earlier.
func ContextOf(alert domain.Alert, trace domain.Trace, history []domain.Decision, now time.Time) domain.Context {
	var context domain.Context
	var counts [len(context)]uint
	compare := func(at int, same bool) {
		if same {
			counts[at]++
		} else {
			counts[at+1]++
		}
	}
	for i := range history {
		earlier := &history[i]
		if earlier.Verdict != domain.Deliver || earlier.Alert == alert.ID {
			continue
		}
		age := now.Sub(domain.Arrival(earlier.Alert))
		similar := trace.Resource != 0 && earlier.Trace.Resource == trace.Resource
		if similar && context[0] == 0 {
			context[0] = ageBucket(age)
		}
		if age > time.Minute {
			continue
		}
		counts[1]++
		compare(2, similar)
		compare(4, earlier.Source == alert.Source)
		if earlier.Trace.Author != 0 {
			compare(6, earlier.Trace.Author == trace.Author)
		}
	}
	for i := 1; i < len(context); i++ {
		context[i] = uint8(min(3, bits.Len(counts[i])))
	}
	return context
}

func ageBucket(age time.Duration) uint8 {
	switch {
	case age <= time.Minute:
		return 1
	case age <= time.Hour:
		return 2
	default:
		return 3
	}
}
