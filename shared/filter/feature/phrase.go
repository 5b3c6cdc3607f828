package feature

import (
	"slices"
	"strings"
)

// Phrase is a word or a few that a user has stated an interest in.
type Phrase []*Term

// ParsePhrase reads a phrase as a user typed it.
func ParsePhrase(typed string) Phrase {
	terms := termsOf(splitWords(typed))
	if len(terms) == 0 {
		// Nobody states an interest in a stop word, so "it" must be the acronym.
		terms = termsOf(splitWords(strings.ToUpper(typed)))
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

// matches lets a single character of a script without spaces match the pairs that it is part of.
func matches(found, wanted *Term) bool {
	return found.Stem == wanted.Stem || isUnspaced(wanted.Stem) && strings.Contains(found.Stem, wanted.Stem)
}
