package feature

import (
	"slices"
	"strings"
)

// Phrase is a word or a few that a user has stated an interest in.
type Phrase []*Term

// ParsePhrase reads a phrase as a user typed it.
func ParsePhrase(typed string) Phrase {
	terms := termsOf(splitWords(typed), false)
	if len(terms) == 0 {
		// Nobody states an interest in a stop word, so "it" must be the acronym.
		terms = termsOf(splitWords(strings.ToUpper(typed)), false)
	}
	return terms
}

// In reports whether a text's terms have the phrase, in any inflection.
func (p Phrase) In(terms []*Term) bool {
	if len(p) == 0 {
		return false
	}
	for start := range len(terms) - len(p) + 1 {
		if slices.EqualFunc(terms[start:start+len(p)], p, matches) {
			return true
		}
	}
	return false
}

// matches compares a term of a text with one of a phrase, which is stemmed whatever its language.
func matches(found, wanted *Term) bool {
	if isUnspaced(wanted.Stem) { // a single character matches the pairs that it is part of
		return strings.Contains(found.Stem, wanted.Stem)
	}
	return found.Stem == wanted.Stem || found.Word == wanted.Word
}
