package duplicate

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

const (
	// minTellingWords is how many words of a summary must be more than any status page's stock phrases.
	minTellingWords = 2
	// minExcerptWords is how much of a longer summary an excerpt must repeat.
	minExcerptWords = 12
	// judgedBytes is enough of a summary to tell whether it says anything.
	judgedBytes = 400
)

// hasOwnSummary reports whether an alert's summary could tell it from another article of the same title.
func hasOwnSummary(alert domain.Alert) bool {
	mayRepeatTitle := len(alert.Summary) <= 2*len(alert.Title)
	if mayRepeatTitle && slices.Equal(text.Words(alert.Summary), text.Words(alert.Title)) {
		return false
	}
	var size weight
	for field := range strings.FieldsSeq(text.Shorten(alert.Summary, judgedBytes)) {
		for _, word := range text.Words(field) {
			if !articles[word] {
				size.add(word)
			}
		}
		if size.telling+size.ideographs/3 >= minTellingWords {
			return true
		}
	}
	return false
}

// summariesAgree reports whether two summaries have the same words, or one is an excerpt of the other.
func summariesAgree(a, b string) bool {
	return slices.Equal(text.Words(a), text.Words(b)) || isExcerpt(a, b) || isExcerpt(b, a)
}

// isExcerpt reports whether a summary says that it was cut short, and is the start of another.
func isExcerpt(short, long string) bool {
	short = strings.TrimRight(short, " ])")
	if !strings.HasSuffix(short, "…") && !strings.HasSuffix(short, "...") {
		return false
	}
	start, whole := text.Words(short), text.Words(long)
	if len(start) < minExcerptWords || len(start) > len(whole) {
		return false
	}
	last := len(start) - 1 // the cut may have come inside this word
	return slices.Equal(start[:last], whole[:last])
}
