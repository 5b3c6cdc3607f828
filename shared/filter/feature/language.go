package feature

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// An alert does not name its language. FeedMe has a stemmer and a list of stop words for English and for Russian, and
// this file is how it does without them for the rest.

// englishMarkers are frequent in English, and are no words in the other languages of its script.
var englishMarkers = map[string]bool{
	"the": true, "and": true, "with": true, "that": true, "this": true, "from": true, "of": true, "are": true,
	"has": true, "have": true, "its": true, "you": true, "how": true, "what": true, "why": true, "after": true,
}

// wordsPerMarker is how many words English seldom goes without one of the markers. A headline often has none.
const wordsPerMarker = 20

// isOtherLanguage reports whether the words of some texts are in a language of the Latin script that is not English:
// they lack English's markers, and either have accents or are too many to lack them by chance.
func isOtherLanguage(texts ...[]word) bool {
	var latin, markers int
	accented := false
	for _, words := range texts {
		for _, w := range words {
			if !startsInLatin(w.folded) || strings.ContainsFunc(w.folded, unicode.IsDigit) { // a code is in no language
				continue
			}
			latin++
			accented = accented || w.accented
			if englishMarkers[w.folded] {
				markers++
			}
		}
	}
	fewMarkers := 2*wordsPerMarker*markers < latin
	return fewMarkers && (accented || latin >= wordsPerMarker)
}

// LanguageKind names the text's language as far as that can be told: English, another in the Latin script, or else the
// block of Unicode that most of its words start in.
func (s *Set) LanguageKind() string {
	if s.OtherLanguage {
		return "latin"
	}
	const block, firstHan = 0x80, 0x2E80 // from there on, Chinese, Japanese and Korean spread over many blocks
	counts := map[rune]int{}
	var commonest rune
	for _, entry := range s.Vocabulary.Entries {
		first, _ := utf8.DecodeRuneInString(entry.Term.Word)
		start := min(first/block*block, firstHan)
		counts[start]++
		if counts[start] > counts[commonest] {
			commonest = start
		}
	}
	return string(commonest)
}

func startsInLatin(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return first >= 'a' && first <= 'z' || unicode.Is(unicode.Latin, first)
}

func hasAccent(written string) bool {
	return strings.ContainsFunc(written, func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r) })
}

const (
	// A stop word is short, and is in at least one in stopWordRarity of the texts that have no list of their own.
	maxStopWordLetters = 6
	stopWordRarity     = 50
)

// StopWords finds the keys of the words that are too common among some alerts to say what one is about, such as "der"
// and "się". Only the alerts in languages without a list are counted. Of a few such alerts, it takes every short word.
func StopWords(sets []*Set) map[uint32]bool {
	texts := 0
	textsWith := map[uint32]int{}
	for _, set := range sets {
		if !set.OtherLanguage {
			continue
		}
		texts++
		for _, entry := range set.Vocabulary.Entries {
			if isShort(entry.Term.Word) {
				textsWith[entry.Key]++
			}
		}
	}
	stop := map[uint32]bool{}
	for key, n := range textsWith {
		if n*stopWordRarity >= texts {
			stop[key] = true
		}
	}
	return stop
}

func isShort(word string) bool { return utf8.RuneCountInString(word) <= maxStopWordLetters }

// MayBeStopWord reports whether the feature at a place of [Set.At] is a word that should not be shown to a user.
// Stop is from [StopWords]. Familiar reports whether the alerts that it came from had a word at all: a short word of
// another language that they never had may be the commonest in that language.
func (s *Set) MayBeStopWord(place int, stop map[uint32]bool, familiar func(key uint32) bool) bool {
	if place < s.Metadata {
		return false
	}
	term := s.Vocabulary.Entries[place-s.Metadata].Term
	if stop[term.Key] {
		return true
	}
	// The tiniest words may be familiar only from headlines that were too short to show their language.
	const maxTinyLetters = 3
	tiny := utf8.RuneCountInString(term.Word) <= maxTinyLetters
	return s.OtherLanguage && (tiny || isShort(term.Word) && !familiar(term.Key))
}
