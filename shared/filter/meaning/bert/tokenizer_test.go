package bert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var testVocabulary = strings.Fields("[UNK] [CLS] [SEP] cafe un ##aff ##able ##a a b ab c + , [ ] sep 北 京 zurich")

func writeVocabulary(t *testing.T, folder string) string {
	t.Helper()
	path := filepath.Join(folder, VocabularyFile)
	if err := os.WriteFile(path, []byte(strings.Join(testVocabulary, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTokenize(t *testing.T) {
	tokenizer, err := readTokenizer(writeVocabulary(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"":                        "",
		"Unaffable":               "un ##aff ##able",
		"unaffordable a":          "[UNK] a",
		"CAFÉ, Zu\u0308rich":      "cafe , zurich",
		"C++":                     "c + +",
		"a北京b":                    "a 北 京 b",
		"a\u00a0b\tc":             "a b c",
		"a\u200bb a\x00b a\xffb":  "ab ab ab",
		"[SEP]":                   "[ sep ]",
		strings.Repeat("a", 101):  "[UNK]",
		strings.Repeat("b ", 1e5): strings.Repeat("b ", MaxTokens-2),
	} {
		var pieces []string
		for _, token := range tokenizer.tokenize(text) {
			pieces = append(pieces, testVocabulary[token])
		}
		want = strings.Join(strings.Fields("[CLS] "+want+" [SEP]"), " ")
		if got := strings.Join(pieces, " "); got != want {
			t.Errorf("%.40q became %.60q, want %.60q", text, got, want)
		}
	}
}

func TestOpenRefusesWeightsThatAreNotTheModels(t *testing.T) {
	for content, want := range map[string]string{
		"version https://git-lfs.github.com/spec/v1": "header",
		"\x02\x00\x00\x00\x00\x00\x00\x00{}":         "there is no tensor",
	} {
		folder := t.TempDir()
		writeVocabulary(t, folder)
		if err := os.WriteFile(filepath.Join(folder, WeightsFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
