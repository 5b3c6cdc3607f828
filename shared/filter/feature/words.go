package feature

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"

	"feedme/shared/internal/text"
)

// term is a word that may become a feature.
type term struct{ stem, word string }

// stopWords would only take the places of words that say what an alert is about.
var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range text.Words(`a about after also an and any are as at be been being between both but by
		can could did do does during each for from had has have he her his how however i if in into is it its may
		more most of on or other our s she should so such than that the their them then there these they this those
		through to was we were what when where whether which while who will with would you your
		а без бы был была были было в во для до его ее если же за и из или их к как на о об он она они от по при
		с со так также то у что это`) {
		set[word] = true
	}
	return set
}()

func (s *Set) addText(title, summary string) {
	letters := 0
	for i, part := range []string{title, summary} {
		words := text.Words(part)
		for _, word := range words {
			letters += utf8.RuneCountInString(word)
		}
		s.Words, s.parts[i] = s.Words+len(words), words
		for t := range terms(words) {
			if len(s.Features) == Max {
				break
			}
			s.add(Word, t.stem, t.word)
		}
		if i == 0 {
			s.Title = len(s.Features)
		}
	}
	if s.Words > 0 {
		s.WordLength = float64(letters) / float64(s.Words)
		s.SentenceLength = float64(s.Words) / float64(max(1, sentences(title)+sentences(summary)))
	}
}

func sentences(s string) int {
	n := 0
	for range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(".!?。！？", r) }) {
		n++
	}
	return n
}

// terms stems words and drops stop words. In scripts without spaces, where one character says
// little, it pairs each with the next.
func terms(words []string) iter.Seq[term] {
	return func(yield func(term) bool) {
		for i, word := range words {
			more := true
			switch {
			case unspaced(word) && i+1 < len(words) && unspaced(words[i+1]):
				pair := word + words[i+1]
				more = yield(term{pair, pair})
			case unspaced(word) && i > 0 && unspaced(words[i-1]), stopWords[word]:
			default:
				more = yield(term{stem(word), word})
			}
			if !more {
				return
			}
		}
	}
}

func unspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// stemmed remembers recent words, each in the place that its hash picks. Most of a text is common
// words, and stemming them afresh would be half the cost of parsing an alert.
var stemmed [1 << 14]atomic.Pointer[term]

// maxRemembered bounds the memory: a feed can make one word of a whole summary.
const maxRemembered = 64 // bytes

func stem(word string) string {
	if len(word) > maxRemembered {
		return snowball(word)
	}
	place := &stemmed[hash(word)%uint64(len(stemmed))]
	known := place.Load()
	if known == nil || known.word != word {
		word = strings.Clone(word) // or it would keep its whole text alive
		known = &term{snowball(word), word}
		place.Store(known)
	}
	return known.stem
}

// snowball chooses by script, since an alert does not name its language. Other languages in these two
// scripts lose a few endings, the same way every time, and other scripts are left whole.
func snowball(word string) string {
	env := snowballstem.NewEnv(word)
	switch r, _ := utf8.DecodeRuneInString(word); {
	case r >= 'a' && r <= 'z':
		english.Stem(env)
	case unicode.Is(unicode.Cyrillic, r):
		russian.Stem(env)
	}
	return env.Current()
}

// Mentions reports whether the title or summary has the phrase, in any inflection.
// It is not for concurrent use.
func (s *Set) Mentions(phrase string) bool {
	if s.terms == nil { // most readers never ask
		s.terms = slices.AppendSeq(slices.Collect(terms(s.parts[0])), terms(s.parts[1]))
	}
	wanted := slices.Collect(terms(text.Words(phrase)))
	same := func(a, b term) bool {
		return a.stem == b.stem || unspaced(b.stem) && strings.Contains(a.stem, b.stem)
	}
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(s.terms); i++ {
		if slices.EqualFunc(s.terms[i:i+len(wanted)], wanted, same) {
			return true
		}
	}
	return false
}
