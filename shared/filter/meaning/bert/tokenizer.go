package bert

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The tokens that mark a text's ends.
const (
	startToken = 179_934
	endToken   = 179_938
)

// maxTextBytes bounds the work on a huge text. It is far more than MaxTokens of any language take.
const maxTextBytes = 4 << 10

// wordPattern matches the first word of a text. It is the pattern of tokenizer.json but for a lookahead, which Go's
// expressions lack and [firstWord] makes up for.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		space  = `\t-\r\x{85}\p{Z}`
		lead   = `[^\r\n\p{L}\p{N}]?`
		upper  = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
		lower  = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`
		suffix = `(?i:'s|'t|'re|'ve|'m|'ll|'d)?`
	)
	kinds := []string{
		lead + upper + `*` + lower + `+` + suffix,
		lead + upper + `+` + lower + `*` + suffix,
		`\p{N}{1,3}`,
		` ?[^` + space + `\p{L}\p{N}]+[\r\n/]*`,
		`[` + space + `]*[\r\n]+`,
		`[` + space + `]+`,
	}
	return regexp.MustCompile(`^(?:` + strings.Join(kinds, "|") + `)`)
})

// firstWord returns the start of a text, up to where no token may cross. It is never empty unless the text is.
func firstWord(text string) string {
	word := wordPattern().FindString(text)
	last, size := utf8.DecodeLastRuneInString(word)
	isSpaces := strings.TrimSpace(word) == "" && last != '\r' && last != '\n'
	if isSpaces && size < len(word) && len(word) < len(text) {
		return word[:len(word)-size] // the last of several spaces goes with what follows
	}
	return word
}

// tokenize is byte-level BPE. It returns at most MaxTokens tokens, of which the first and last mark the start and
// end. Unlike Hugging Face's, it reads a special token's name in a text, such as "[MASK]", as ordinary characters.
func (v *vocabulary) tokenize(text string) []int {
	text = text[:min(len(text), maxTextBytes)]
	tokens := append(make([]int, 0, MaxTokens), startToken)
	for text != "" && len(tokens) < MaxTokens {
		word := firstWord(text)
		text = text[len(word):]
		tokens = v.appendWord(tokens, []byte(word))
	}
	return append(tokens[:min(len(tokens), MaxTokens-1)], endToken)
}

// noToken is what the vocabulary finds for a spelling that it lacks. It is higher than every token.
const noToken = math.MaxInt32

// appendWord starts with a word's bytes, and joins neighbours for as long as any two make a token. This model's
// tokens are numbered in the order of its merges, so the lowest goes first and no table of merges is needed.
func (v *vocabulary) appendWord(tokens []int, word []byte) []int {
	if token := v.find(word); token != noToken {
		return append(tokens, token)
	}
	// A few control characters have no token, and are left out.
	word = slices.DeleteFunc(word, func(b byte) bool { return v.find([]byte{b}) == noToken })
	if len(word) == 0 {
		return tokens
	}

	// Part i is word[starts[i]:starts[i+1]], and joined[i] is the token that it would make with the next.
	starts := make([]int, len(word)+1)
	for i := range starts {
		starts[i] = i
	}
	joined := make([]int, len(word)-1)
	lookUp := func(i int) {
		if i >= 0 && i < len(joined) {
			joined[i] = v.find(word[starts[i]:starts[i+2]])
		}
	}
	for i := range joined {
		lookUp(i)
	}
	for len(joined) > 0 {
		lowest := slices.Min(joined)
		if lowest == noToken {
			break
		}
		i := slices.Index(joined, lowest)
		starts = slices.Delete(starts, i+1, i+2)
		joined = slices.Delete(joined, i, i+1)
		lookUp(i - 1)
		lookUp(i)
	}
	for i := range len(starts) - 1 {
		tokens = append(tokens, v.find(word[starts[i]:starts[i+1]]))
	}
	return tokens
}
