package feature

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"feedme/shared/internal/text"
)

// word is a word of a text, stop words included.
type word struct {
	folded string
	// acronym is set if the word is written in capitals, which tells "IT" from "it".
	acronym bool
	// accented is set if the word is written with a Latin letter that English lacks.
	accented bool
}

// stopWords would only take the places of words that say what an alert is about.
var stopWords = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range text.Words(`a about after also an and any are as at be been being between both but by
		can could did do does during each for from had has have he her his how however i if in into is it its may
		more most of on or other our s she should so such than that the their them then there these they this those
		through to us was we were what when where whether which while who will with would you your
		а без бы был была были было в во для до его ее если же за и из или их к как на о об он она они от по при
		с со так также то у что это`) {
		set[word] = true
	}
	return set
}()

// splitWords splits a text as Unicode's UAX 29 says, but keeps the symbols of names such as C++, C# and .NET.
// Chinese, Japanese and Thai, which have no spaces, come a character at a time.
func splitWords(s string) []word {
	found := make([]word, 0, 1+strings.Count(s, " "))
	for tokens := words.FromString(s); tokens.Next(); {
		if tokens.Value() == " " || !strings.ContainsFunc(tokens.Value(), isAlphanumeric) {
			continue
		}
		found = append(found, newWord(withSymbols(s, tokens.Start(), tokens.End())))
	}
	return found
}

func newWord(written string) word {
	for i := range len(written) {
		if written[i] < 'a' || written[i] > 'z' {
			return word{folded: text.Fold(written), acronym: isAcronym(written), accented: hasAccent(written)}
		}
	}
	return word{folded: written} // as most are
}

// withSymbols returns the word s[start:end] with the symbols that belong to it.
func withSymbols(s string, start, end int) string {
	if s[:start] == "." || strings.HasSuffix(s[:start], " .") {
		start--
	}
	if strings.HasPrefix(s[end:], " ") {
		return s[start:end]
	}
	rest := strings.TrimLeft(s[end:], "+#")
	symbols := s[end : len(s)-len(rest)]
	// One sign before a letter or a digit joins two words, as in "Ctrl+C" or "issue#12".
	next, _ := utf8.DecodeRuneInString(rest)
	if symbols == "++" || len(symbols) == 1 && !isAlphanumeric(next) {
		end += len(symbols)
	}
	return s[start:end]
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isAcronym(written string) bool {
	isOther := func(r rune) bool { return r < 'A' || r > 'Z' }
	return len(written) >= 2 && !strings.ContainsFunc(written, isOther)
}

// termsOf stems words and drops stop words. In scripts without spaces, where one character says little, it pairs
// each with the next. Words of another language than English keep their endings, or "Reise" would be "Reis".
func termsOf(words []word, otherLanguage bool) []*Term {
	terms := make([]*Term, 0, len(words))
	var unstemmed []Term // one allocation for them all
	addUnstemmed := func(word string) {
		if unstemmed == nil {
			unstemmed = make([]Term, 0, len(words)-len(terms))
		}
		unstemmed = append(unstemmed, newTerm(word, word))
		terms = append(terms, &unstemmed[len(unstemmed)-1])
	}
	for i, w := range words {
		unspaced := isUnspaced(w.folded)
		switch {
		case unspaced && i+1 < len(words) && isUnspaced(words[i+1].folded):
			addUnstemmed(w.folded + words[i+1].folded)
		case unspaced && i > 0 && isUnspaced(words[i-1].folded):
			// The last character of a run is already in the pair before it.
		case stopWords[w.folded]:
			if w.acronym {
				terms = append(terms, new(newTerm(w.folded, strings.ToUpper(w.folded))))
			}
		case otherLanguage && startsInLatin(w.folded):
			addUnstemmed(w.folded)
		default:
			terms = append(terms, stemmed(w.folded))
		}
	}
	return terms
}

func isUnspaced(word string) bool {
	const firstThai = 0xE00 // no earlier script is written without spaces
	r, _ := utf8.DecodeRuneInString(word)
	return r >= firstThai &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Terms returns the terms of one text, as Of does for a title that has no summary.
func Terms(s string) []*Term {
	words := splitWords(s)
	return termsOf(words, isOtherLanguage(words))
}

// addText adds the words of the title and the summary, and measures the text.
func (s *Set) addText(title, summary string) {
	titleWords := splitWords(title)
	summaryWords := splitWords(summary)
	s.OtherLanguage = isOtherLanguage(titleWords, summaryWords)
	s.TitleTerms = termsOf(titleWords, s.OtherLanguage)
	s.SummaryTerms = termsOf(summaryWords, s.OtherLanguage)
	s.addWords()

	s.Words = len(titleWords) + len(summaryWords)
	if s.Words == 0 {
		return
	}
	letters := countLetters(titleWords) + countLetters(summaryWords)
	sentences := max(1, countSentences(title)+countSentences(summary))
	s.WordLength = float64(letters) / float64(s.Words)
	s.SentenceLength = float64(s.Words) / float64(sentences)
}

// addWords lists the vocabulary, and makes features of its first words: the title's, and then those that the
// summary repeats most. They say more of its subject than its opening words do.
func (s *Set) addWords() {
	s.Vocabulary = newVocabulary(len(s.TitleTerms) + len(s.SummaryTerms))
	s.Vocabulary.add(s.TitleTerms)
	inTitle := len(s.Vocabulary.Entries)
	s.Vocabulary.add(s.SummaryTerms)
	s.Vocabulary.sortByCount(inTitle)

	s.Metadata = len(s.Features)
	counted := min(len(s.Vocabulary.Entries), maxWords, Max-s.Metadata)
	for _, entry := range s.Vocabulary.Entries[:counted] {
		s.Features = append(s.Features, entry.Term.feature())
	}
	s.Title = s.Metadata + min(inTitle, counted)
}

func (t *Term) feature() Feature { return Feature{Kind: Word, Name: name(Word, t.Stem), Value: t.Word} }

func countLetters(words []word) int {
	letters := 0
	for _, w := range words {
		letters += utf8.RuneCountInString(w.folded)
	}
	return letters
}

func countSentences(s string) int {
	isEnd := func(r rune) bool { return r == '.' || r == '!' || r == '?' || r == '。' || r == '！' || r == '？' }
	sentences := 0
	for range strings.FieldsFuncSeq(s, isEnd) {
		sentences++
	}
	return sentences
}
