package story

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/internal/text"
)

// Apart reports whether a new alert must stay out of an earlier one's story, however alike they are.
func Apart(earlier, later domain.Alert) bool {
	return !duplicate.HasDistinctTitle(earlier) || !duplicate.HasDistinctTitle(later) ||
		NameDifferentThings(earlier, later) ||
		fillOneForm(earlier, later) ||
		shareOnlyTitle(earlier, later) ||
		takesTurn(earlier, later)
}

// fillOneForm reports whether two titles are the same sentence with a few words replaced, as are "Flood warning for
// the Severn" and "Flood warning for the Trent". Two writers hardly ever come so close: a program wrote both, and
// the words that differ are the news.
func fillOneForm(a, b domain.Alert) bool {
	ours, theirs := titleWords(a), titleWords(b)
	if len(ours) != len(theirs) {
		return false
	}
	replaced := 0
	for i := range ours {
		if ours[i] != theirs[i] {
			replaced++
		}
	}
	return replaced > 0 && 3*replaced <= len(ours)
}

func titleWords(alert domain.Alert) []string {
	title, _ := alert.OwnText()
	return text.Words(title)
}

// Titles are one if they share oneTitle of their words. Their summaries must then share agreeingSummaries.
const (
	oneTitle          = 0.8
	agreeingSummaries = 0.5
)

// shareOnlyTitle reports whether two alerts have one title, and summaries that tell of different things.
func shareOnlyTitle(a, b domain.Alert) bool {
	titleA, summaryA := a.OwnText()
	titleB, summaryB := b.OwnText()
	wordsA, wordsB := wordKeys(titleA), wordKeys(titleB)
	if float64(countShared(wordsA, wordsB)) < oneTitle*float64(max(len(wordsA), len(wordsB))) {
		return false
	}
	addedA, addedB := without(wordKeys(summaryA), wordsA), without(wordKeys(summaryB), wordsB)
	if len(addedA) == 0 || len(addedB) == 0 {
		return false
	}
	// Short summaries may differ in just the word that matters, such as a country.
	differInOneForm := fillOneForm(domain.Alert{Title: summaryA}, domain.Alert{Title: summaryB})
	return differInOneForm || float64(countShared(addedA, addedB)) <= agreeingSummaries*float64(min(len(addedA), len(addedB)))
}

func countShared(a, b []uint32) int { return len(a) - len(without(a, b)) }

func without(words, others []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(words), func(word uint32) bool { return slices.Contains(others, word) })
}
