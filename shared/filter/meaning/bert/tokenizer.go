package bert

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxWordLength is BERT's limit, in characters. A longer word is unknown.
	maxWordLength = 100
	// maxTextBytes bounds the work on a huge text. It is far more than MaxTokens of any language take.
	maxTextBytes = 8 << 10
)

// A tokenizer is BERT's uncased WordPiece. Unlike the original, it reads "[SEP]" in a text as ordinary characters.
type tokenizer struct {
	size          int
	beginnings    map[string]int // pieces that start a word
	continuations map[string]int // pieces that go on with one, without their "##"

	start, end, unknown int
}

// readTokenizer reads a vocabulary that has one piece on each line.
func readTokenizer(path string) (*tokenizer, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t := &tokenizer{beginnings: map[string]int{}, continuations: map[string]int{}}
	for line := range strings.Lines(string(content)) {
		piece, continues := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "##")
		if continues {
			t.continuations[piece] = t.size
		} else {
			t.beginnings[piece] = t.size
		}
		t.size++
	}
	for mark, token := range map[string]*int{"[CLS]": &t.start, "[SEP]": &t.end, "[UNK]": &t.unknown} {
		number, found := t.beginnings[mark]
		if !found {
			return nil, fmt.Errorf("%s lacks %s", path, mark)
		}
		*token = number
	}
	return t, nil
}

// tokenize returns at most MaxTokens tokens, of which the first and last mark the start and end.
func (t *tokenizer) tokenize(text string) []int {
	text = text[:min(len(text), maxTextBytes)]
	tokens := []int{t.start}
	for word := range strings.FieldsSeq(normalize(text)) {
		tokens = append(tokens, t.pieces(word)...)
		if len(tokens) >= MaxTokens {
			tokens = tokens[:MaxTokens-1]
			break
		}
	}
	return append(tokens, t.end)
}

// pieces cuts a word by taking the longest known piece again and again. If that fails, the whole word is unknown.
func (t *tokenizer) pieces(word string) []int {
	if utf8.RuneCountInString(word) > maxWordLength {
		return []int{t.unknown}
	}
	var tokens []int
	known := t.beginnings
	for word != "" {
		token, length := longestPrefix(known, word)
		if length == 0 {
			return []int{t.unknown}
		}
		tokens = append(tokens, token)
		word = word[length:]
		known = t.continuations
	}
	return tokens
}

func longestPrefix(known map[string]int, word string) (token, length int) {
	for length := len(word); length > 0; length-- {
		if token, found := known[word[:length]]; found {
			return token, length
		}
	}
	return 0, 0
}

// normalize lowers the case, drops accents and invisible characters, and puts spaces around each character that is
// a word by itself.
func normalize(text string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
			out.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Mn, unicode.Cc, unicode.Cf, unicode.Co):
			// dropped
		case isPunctuation(r) || unicode.Is(ideographs, r):
			out.WriteByte(' ')
			out.WriteRune(r)
			out.WriteByte(' ')
		default:
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return out.String()
}

// isPunctuation includes ASCII's symbols, such as + and $, as BERT does.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || (r < utf8.RuneSelf && unicode.IsSymbol(r))
}

// ideographs are the Chinese characters that BERT was trained to take one at a time.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
