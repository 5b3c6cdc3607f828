package text

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Search tells whether texts have all the words of a query, ignoring case, accents and punctuation. A word may be
// a part of a longer one. A Search is not safe for concurrent use.
type Search struct {
	words []spellings
	// signs is a query that has only punctuation, such as "???". It is looked for as it is.
	signs string
	// buffer is reused, since one search may read thousands of texts.
	buffer []byte
}

// spellings are the ways to find one word: "zero-day" is found as "zeroday" and as "zero day".
type spellings struct{ joined, spaced []byte }

// NewSearch prepares a query. It returns nil if the query is blank.
func NewSearch(query string) *Search {
	var search Search
	for word := range strings.FieldsSeq(Fold(query)) {
		parts := strings.FieldsFunc(word, isPunctuation)
		if len(parts) > 0 {
			search.words = append(search.words, spellings{
				joined: []byte(strings.Join(parts, "")),
				spaced: []byte(strings.Join(parts, " ")),
			})
		}
	}
	if len(search.words) > 0 {
		return &search
	}
	search.signs = strings.TrimSpace(query)
	if search.signs == "" {
		return nil
	}
	return &search
}

// Matches reports whether each word is in one of the texts.
func (s *Search) Matches(texts ...string) bool {
	if s.signs != "" {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, s.signs) })
	}
	s.buffer = s.buffer[:0]
	for _, text := range texts {
		s.buffer = append(appendSearchable(s.buffer, text), '\n')
	}
	for _, word := range s.words {
		if !bytes.Contains(s.buffer, word.joined) && !bytes.Contains(s.buffer, word.spaced) {
			return false
		}
	}
	return true
}

// isPunctuation leaves out the # of C#, as Unicode leaves out the + of C++.
func isPunctuation(r rune) bool { return unicode.IsPunct(r) && r != '#' }

// searchableASCII maps each ASCII character to its lower case, or to zero if it is punctuation.
var searchableASCII = func() (table [utf8.RuneSelf]byte) {
	for c := range rune(utf8.RuneSelf) {
		if !isPunctuation(c) {
			table[c] = byte(unicode.ToLower(c))
		}
	}
	return table
}()

// appendSearchable appends text, folded and without punctuation. Fold is slow, so it gets only what is not ASCII.
func appendSearchable(buffer []byte, text string) []byte {
	for text != "" {
		buffer, text = appendASCII(buffer, text)
		end := 0
		for end < len(text) && text[end] >= utf8.RuneSelf {
			end++
		}
		letters := strings.TrimFunc(text[:end], isPunctuation) // most such runs are one quote or dash
		for _, r := range Fold(letters) {
			if !isPunctuation(r) {
				buffer = utf8.AppendRune(buffer, r)
			}
		}
		text = text[end:]
	}
	return buffer
}

// appendASCII is appendSearchable for the ASCII that a text begins with. It returns the rest.
func appendASCII(buffer []byte, text string) (longer []byte, rest string) {
	length := len(buffer)
	buffer = slices.Grow(buffer, len(text))[:length+len(text)]
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return buffer[:length], text[i:]
		}
		buffer[length] = searchableASCII[text[i]]
		if buffer[length] != 0 {
			length++
		}
	}
	return buffer[:length], ""
}
