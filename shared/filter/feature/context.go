package feature

import (
	"math/bits"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// The contextual attributes of Sen et al.'s Table 2, as indexes into a domain.Context.
const (
	lastSimilar = iota
	lastMinute
	resourceConsistency
	resourceDiversity
	activityConsistency
	activityDiversity
	socialConsistency
	socialDiversity
)

// ContextNames are the paper's names for the contextual attributes, in the order of domain.Context.
var ContextNames = [len(domain.Context{})]string{
	"LastSimilar", "LastMinute", "ResourceConsistency", "ResourceDiversity",
	"ActivityConsistency", "ActivityDiversity", "SocialConsistency", "SocialDiversity",
}

// TraceOf returns what later alerts need to know of this one, but for its signature. Its resource is the
// attribute of that name, or else its link.
func TraceOf(alert domain.Alert, decided time.Time) domain.Trace {
	resource := strings.Join(alert.Attributes["resource"].Strings(), "\x00")
	if resource == "" {
		resource = alert.URL
	}
	return domain.Trace{
		Decided:  decided.Unix(),
		Source:   Hash(alert.Source),
		Resource: Hash(resource),
		Author:   Hash(text.Fold(alert.Author())),
	}
}

// ContextOf relates an alert to the recent ones that a user was sent. Counts over the last minute fall into the
// buckets 0, 1, 2 to 3, and more. The last alert of the same resource came never, within a minute, within an hour,
// or earlier.
func ContextOf(alert domain.Trace, user string, recent domain.Recent) domain.Context {
	var context domain.Context
	var counts [len(context)]uint
	count := func(same bool, consistency, diversity int) {
		if same {
			counts[consistency]++
		} else {
			counts[diversity]++
		}
	}
	for earlier := range recent.SentTo(user) {
		age := time.Duration(alert.Decided-earlier.Decided) * time.Second
		sameResource := alert.Resource != 0 && earlier.Resource == alert.Resource
		if sameResource && context[lastSimilar] == 0 {
			context[lastSimilar] = ageBucket(age)
		}
		if age > time.Minute {
			continue
		}
		counts[lastMinute]++
		count(sameResource, resourceConsistency, resourceDiversity)
		count(earlier.Source == alert.Source, activityConsistency, activityDiversity)
		if earlier.Author != 0 {
			count(earlier.Author == alert.Author, socialConsistency, socialDiversity)
		}
	}
	for i := lastMinute; i < len(context); i++ {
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
