package duplicate

import (
	"testing"
)

func TestAPastedLinkFindsItsAlert(t *testing.T) {
	const google = "https://www.google.com/url?rct=j&sa=t&url=https://example.org/a%3Fid%3D5&ct=ga&usg=AOv"
	for _, c := range []struct {
		pasted, stored string
		want           Likeness
	}{
		{"example.org/a", "http://www.example.org/a/", Identical},
		{"<https://example.org/a>", "https://example.org/a?CMP=rss", Identical},
		{"127.0.0.1:8080/a", "http://127.0.0.1:8080/a", Identical},
		{"someone.github.io/a", "https://someone.github.io/a", Identical},
		{"example.org/a?id=5", google, Identical},
		{google, "https://example.org/a?id=5", Identical},
		{"https://www.google.co.uk/url?q=https://example.org/a", "https://example.org/a", Identical},
		{"https://example.org/a#section", "https://example.org/a", Variant},
		{"https://example.org/a?share=1&id=5", "https://example.org/a?id=5", Variant},
		{"https://example.org/a?id=5#section", "https://example.org/a?id=5&edition=uk", Variant},
		{"https://example.org/a?page=6", "https://example.org/a?page=5", Near},
		{"https://example.org/a?id=6", "https://example.org/a?id=5", Unrelated},
		{"https://example.org/changes#v2", "https://example.org/changes#v1", Near},
		{"https://example.org/b", "https://example.org/a", Unrelated},
		{"https://google.example.org/url?q=https://example.org/a", "https://example.org/a", Unrelated},
	} {
		if got := Compare(Pasted(c.pasted), []string{Link(c.stored)}); got != c.want {
			t.Errorf("%s against %s: got %d, want %d", c.pasted, c.stored, got, c.want)
		}
	}
}

func TestWordsAreNoLink(t *testing.T) {
	for _, words := range []string{"", "node.js", "node.js/express", "TCP/IP", "io/fs", "example.org", "a.org/b c"} {
		if link := Pasted(words); link != "" {
			t.Errorf("%q is taken for %s", words, link)
		}
	}
}

// The history's index of links is stored under pages, so a change here would hide what is stored.
func TestThePageOfALinkIsStable(t *testing.T) {
	if got := Page(Link("http://www.Example.org:80/a%20b/index.html?x=1#y")); got != "https://example.org/a%20b" {
		t.Errorf("got %s", got)
	}
}
