package rule

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"feedme/shared/internal/text"
)

// fold removes case, accents and what is invisible, and reads a dash as a space.
func fold(s string) string {
	return text.Line(text.Fold(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf && r != '-':
			return r
		case unicode.Is(unicode.Dash, r), r == '™', r == '\u200b': // folding would make ™ two more letters
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return r
	}, s)))
}

// boundary reports whether a phrase may begin or end at s[i]. Unicode's word rules will not do:
// they join "Go's" and "Node.js", and split "C++".
func boundary(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	switch {
	case unicode.IsMark(after):
		return false
	case unicode.IsLetter(before) && (after == '#' || strings.HasPrefix(s[i:], "++")):
		return after == '#' && isDigit(s, i+1) // C# and C++ are not C, but repo#12 is in repo
	case after == '.' && isDigit(s, i-1) && isDigit(s, i+1), before == '.' && isDigit(s, i-2) && isDigit(s, i):
		return false // 1.2 is not in 1.2.3
	}
	return !inWord(before) || !inWord(after)
}

func isDigit(s string, i int) bool { return i >= 0 && i < len(s) && '0' <= s[i] && s[i] <= '9' }

// inWord reports whether r continues a word. In the scripts that put no space between words, or
// between a word and its particles, a phrase may begin at any character.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != 'ー' && !unicode.In(r, unspacedScripts...)
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}
