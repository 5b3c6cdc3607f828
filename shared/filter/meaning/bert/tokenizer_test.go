package bert

import (
	"slices"
	"strings"
	"testing"
)

func smallVocabulary(t testing.TB) *vocabulary {
	v := &vocabulary{slots: make([]uint32, slotCount), starts: make([]uint32, 20), spellings: make([]byte, 100)}
	const tokens = `{"model": {"vocab": {"a": 0, "b": 1, "c": 2, "Ġ": 3, "bc": 4, "ab": 5, "Ġa": 6, "aa": 7, "cab": 8, "cc": 9, "acca": 10}}}`
	if err := v.fillFromJSON([]byte(tokens)); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestTextsAreCutIntoWordsAsHuggingFaceCutsThem(t *testing.T) {
	for _, want := range [][]string{
		{"They've", " said", " IT'S", " camel", "Case", "."},
		{"123", "456", "7", " ", "8"},
		{"a", "  ", " b", "\t", "\tc", "  "},
		{"a", " \n\n", " ", " b", ";\n"},
		{"się", "\u00a0", "\u00a0да", " 🔥🔥", " 東京"},
	} {
		var got []string
		for text := strings.Join(want, ""); text != ""; text = text[len(got[len(got)-1]):] {
			got = append(got, firstWord(text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLowestTokenIsJoinedFirst(t *testing.T) {
	v := smallVocabulary(t)
	for text, want := range map[string][]int{
		"":      {},
		"abc":   {0, 4},
		"aaa":   {7, 0},
		"cabb":  {8, 1},
		"b abb": {1, 3, 5, 1},
		"acca":  {10},   // a whole word needs no merges that lead to it
		"azb z": {5, 3}, // there is no z
	} {
		if got := v.tokenize(text); !slices.Equal(got, slices.Concat([]int{startToken}, want, []int{endToken})) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func FuzzAnyTextHasBoundedTokens(f *testing.F) {
	for _, seed := range []string{"\xff\xc3", "\x00 \u0085", strings.Repeat("ab ", 1000), strings.Repeat("c", 100_000)} {
		f.Add(seed)
	}
	v := smallVocabulary(f)
	f.Fuzz(func(t *testing.T, text string) {
		tokens := v.tokenize(text)
		if len(tokens) > MaxTokens || tokens[len(tokens)-1] != endToken || slices.Contains(tokens, noToken) {
			t.Errorf("got %v", tokens)
		}
	})
}
