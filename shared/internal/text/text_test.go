package text

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Line("as it is"), "as it is"},
		{Line(" two  words "), "two words"},
		{Line("a\r\n\tb\u00a0\u2028c"), "a b c"},
		{Line("\ufeffa\x1b[2J\u009b\u202eb\xff\x7f"), "a[2J›b\ufffd"},
		{Line("It\u0092s \u0080\u00815\u0085"), "It’s €5…"},
		{Line("می\u200cروم 👩\u200d🔧"), "می\u200cروم 👩\u200d🔧"},
		{Shorten("ёжик", 4), "ёжик"},
		{Shorten("ёж и кот", 4), "ёж…"},
		{Fold("Straße, CAFÉ, ﬁ, がん"), "strasse, cafe, fi, がん"},
		{strings.Join(Words("Don’t ship v1.2 — 東京!"), "|"), "don't|ship|v1.2|東|京"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
