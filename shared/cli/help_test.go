package cli

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func quietParser(t *testing.T) *kong.Kong {
	return newParser(t.Context(), &console{nil, io.Discard, io.Discard}, func(int) {})
}

func TestEveryExampleInTheHelpParses(t *testing.T) {
	for _, command := range quietParser(t).Model.Children {
		for _, example := range examples(command) {
			_, line, ok := strings.Cut(example, "feedme ")
			if !ok {
				continue
			}
			words := splitWords(line)
			if i := slices.IndexFunc(words, func(word string) bool { return strings.Contains("<>|", word) }); i >= 0 {
				words = words[:i]
			}
			if _, err := quietParser(t).Parse(words); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestHelpAndMistakesInArguments(t *testing.T) {
	sh := newShell(t)
	sh.ok("", "Get started:", "Run a deployment:")
	sh.ok("--version", "feedme ")
	sh.ok("help rules try", "Examples: feedme rules try hold")
	sh.exits(2, "feds", `did you mean "feeds"`)
	sh.exits(2, "feeds set x --mode loud", "feedme feeds set --help")
}

func TestCompletion(t *testing.T) {
	sh := newShell(t)
	for typed, want := range map[string]string{
		"fee":                      "feeds",
		"feeds --as ops ref":       "refresh",
		"feeds set x --mode s":     "shadow",
		"feeds set x --timing=d":   "daily",
		"rate --json last ":        "down none up",
		"history -n 5 --verdict h": "hold",
		"apply ":                   "",
	} {
		t.Setenv("COMP_LINE", "feedme "+typed)
		if got := strings.Join(slices.Sorted(strings.FieldsSeq(sh.ok(""))), " "); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestOutsideTextCannotDriveTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u202e\r\nb"
	var out strings.Builder
	con := &console{out: &out}
	con.say("%s", hostile)
	con.field("", hostile)
	printTable(con, []string{hostile}, "T", func(s string) []any { return []any{s} })
	out.WriteString(errorText(errors.New("a\x1b]0;x\a b")))
	if got := strings.Join(strings.Fields(out.String()), " "); got != "a]0;x b a]0;x b T a]0;x b a]0;x b" {
		t.Errorf("got %q", got)
	}
}

func TestATableFitsTheTerminal(t *testing.T) {
	var out strings.Builder
	writeTable(&out, 30, [][]string{{"ID", "EMPTY", "SOURCE*", "TITLE*"}, {"abc", "", "A long source name", "日本語のとても長いタイトルです"}, {"d", "", "日本", "Short"}})
	want := "ID   SOURCE    TITLE\n" +
		"abc  A long …  日本語のとても…\n" +
		"d    日本      Short\n"
	if out.String() != want {
		t.Errorf("got:\n%s", out.String())
	}
}
