package taste

import "feedme/shared/domain"

// Entry is a document that a fit learns from: one that the user judged, one of their stream, or both.
type Entry struct {
	// Document must have text.
	Document *Document
	// Alert is the id of an alert, and is empty for an example or a statement.
	Alert string
	Title string
	// Private is set on an alert of a private feed. No reason names it, and no teammate learns from it.
	Private bool

	Origin domain.Origin
	// Liking, from -1 to 1, and Occasion are those of a rated alert.
	Liking   float64
	Occasion Occasion
	// Missed is set on an alert that scored under the threshold, and then got a thumb up.
	Missed bool
	// InStream is set on the alerts, rated or not, that stand for the alerts to come.
	InStream bool
	// Stated is the log odds that the user's stated interests are presumed to add.
	Stated float64
}

// Occasion says how a user came to rate an alert, which affects how often the thumb is up.
type Occasion int

// The occasions.
const (
	// Asked is for an alert that the filter chose for the user to rate, or that the model never decided.
	Asked Occasion = iota
	// Delivered is for an alert that the user was sent. Some people rate only those they like, and some only the noise.
	Delivered
	// Sought is for a held alert that the user went and found. People do that for the ones they like.
	Sought
)

// judged reports whether the entry is a rated alert, an example or a statement.
func (e Entry) judged() bool { return e.Origin != domain.Unjudged }

// example reports whether the entry is an example or a statement, and so no alert.
func (e Entry) example() bool { return e.judged() && !e.rated() }

func (e Entry) rated() bool { return e.liked() || e.Origin == domain.Disliked }

// liked reports whether the entry is an alert with a thumb up, or one that was opened.
func (e Entry) liked() bool { return isLike(e.Origin) }

func isLike(origin domain.Origin) bool { return origin == domain.Liked || origin == domain.Opened }

// placesOf lists the places of the entries that pass a test.
func placesOf(entries []Entry, test func(Entry) bool) []int {
	var places []int
	for i, entry := range entries {
		if test(entry) {
			places = append(places, i)
		}
	}
	return places
}

func inStream(e Entry) bool { return e.InStream }

// countOrigins returns how many entries have each origin. Opened alerts count as liked.
func countOrigins(entries []Entry) map[domain.Origin]int {
	counts := map[domain.Origin]int{}
	for _, entry := range entries {
		if entry.liked() {
			counts[domain.Liked]++
		} else {
			counts[entry.Origin]++
		}
	}
	return counts
}

// ofDocuments applies a function to each entry's document.
func ofDocuments[T any](entries []Entry, of func(*Document) T) []T {
	picked := make([]T, len(entries))
	for i, entry := range entries {
		picked[i] = of(entry.Document)
	}
	return picked
}

// pick returns the values at some places.
func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
