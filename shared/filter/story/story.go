// Package story guesses when entries of different feeds tell of one event, in any words and any language. Each is
// then a telling of one story. A guess changes only how an alert arrives, never whether: package duplicate has the
// matches that are certain.
//
// [NewSketch] reduces an alert to its words and its meaning. An [Index] has a team's latest sketches, and finds
// those that are alike. [Apart] then rules out the pairs that only look alike, and [Join] picks a user's story.
package story

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/statuspage"
)

// Window is how long after its first telling a story can gain more.
const Window = 48 * time.Hour

// IsNews reports whether an alert can be a telling at all. Alarms and incidents cannot: two that read alike are
// still two things to act on. Nor can an entry's edit, which the user asked to hear of.
func IsNews(alert domain.Alert) bool {
	_, isIncident := statuspage.OfEntry(alert)
	isAlarm := alert.Operational || alert.Alarm() != "" || alert.Follows != ""
	_, isEdit := alert.Attributes["edited"]
	return !alert.Pushed && !isAlarm && !isIncident && !isEdit && alert.Source != domain.NoticeSource
}

// Join returns the first telling of the story that an alert joins for one user, or "" if it joins none. Matches
// are the alert's, and decided gives the user's decision on one, or the zero Decision.
//
// The alert must resemble the story's first telling, and be close to its tellings on average. One near neighbour is
// not enough, so a story cannot drift, a small step at a time, until it covers a whole subject.
func Join(matches []Match, decided func(alert string) domain.Decision) (first string) {
	sums, counts := map[string]float64{}, map[string]float64{}
	for _, match := range matches {
		story := decided(match.Alert).FirstTelling()
		sums[story] += match.likeness
		counts[story]++
	}
	best := 1.0
	for _, match := range matches {
		if n := counts[match.Alert]; n > 0 && sums[match.Alert]/n >= best {
			first = match.Alert
			best = sums[match.Alert] / n
		}
	}
	return first
}
