// Package text has the few operations on plain text that several packages share.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Line makes s one line of valid UTF-8: runs of white space become one space, and control
// characters, which could drive a terminal or reverse the text around them, are dropped. A byte that is not
// UTF-8 shows as U+FFFD. As in HTML, U+0080 to U+009F are read as the characters of Windows-1252.
func Line(s string) string {
	if isASCIILine(s) {
		return s
	}
	line := make([]byte, 0, len(s))
	spaceDue := false
	for _, r := range s {
		if r >= 0x80 && r <= 0x9F {
			r = windows1252(byte(r))
		}
		switch {
		case unicode.IsSpace(r):
			spaceDue = len(line) > 0
		case isUnsafe(r):
		case spaceDue:
			line = utf8.AppendRune(append(line, ' '), r)
			spaceDue = false
		default:
			line = utf8.AppendRune(line, r)
		}
	}
	return string(line)
}

func isUnsafe(r rune) bool {
	reordersText := r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
	return unicode.IsControl(r) || reordersText || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF
}

// windows1252 returns the character for a byte, or a control character for one of the five bytes that have none.
func windows1252(b byte) rune {
	r := charmap.Windows1252.DecodeByte(b)
	if r == utf8.RuneError {
		return rune(b)
	}
	return r
}

func isASCIILine(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return !strings.Contains(s, "  ") && strings.TrimSpace(s) == s
}

// Shorten cuts s to at most n characters, the last of them an ellipsis.
func Shorten(s string, n int) string {
	if len(s) <= n || utf8.RuneCountInString(s) <= n {
		return s
	}
	for i := range s {
		if n--; n <= 0 {
			return strings.TrimRight(s[:i], " ") + "…"
		}
	}
	return s
}

// Fold removes case and accents. Marks that spell a different letter, as in Devanagari or kana, stay.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36F, r >= 0x5B0 && r <= 0x5BC, r >= 0x64B && r <= 0x652:
			return -1 // Latin, Greek and Cyrillic accents; Hebrew and Arabic vowel points
		case r == '’':
			return '\''
		}
		return r
	}, norm.NFKD.String(cases.Fold().String(s))))
}

// Words returns the folded words of s, split as Unicode's UAX 29 says. Chinese, Japanese and Thai,
// which have no spaces, come a character at a time.
func Words(s string) []string {
	var found []string
	for tokens := words.FromString(Fold(s)); tokens.Next(); {
		if strings.ContainsFunc(tokens.Value(), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			found = append(found, tokens.Value())
		}
	}
	return found
}
