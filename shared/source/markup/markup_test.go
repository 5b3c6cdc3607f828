package markup

import (
	"strings"
	"testing"

	"feedme/shared/internal/text"
)

func TestPlain(t *testing.T) {
	for source, want := range map[string]string{
		"<h1>One</h1><ul><li>two<li>th<b>r</b>ee</ul>":        "One two three",
		"<style>p { color: red }</style><!-- note -->One":     "One",
		"One<style>p { color: red":                            "One",
		`<script>if (a<b) document.write("</p>")</script>One`: "One",
		"<svg><title>icon</title></svg>One<o:p></o:p>":        "One",
		`One <a href="https://example.org/cut`:                "One",
		"a < b, c > d, x<y":                                   "a < b, c > d, x<y",
		"<p>Map<K, V> by <ada@example.org></p>":               "Map<K, V> by <ada@example.org>",
		"Put a <script> tag last":                             "Put a <script> tag last",
		"<p>Write &lt;b&gt;x&lt;/b&gt;</p>":                   "Write <b>x</b>",
		"&lt;p&gt;One &amp;amp; two&lt;/p&gt;":                "One & two",
		"It&amp;#39;s &amp;quot;one&amp;quot;":                `It's "one"`,
		"<ruby>大雪<rp>(</rp><rt>おおゆき</rt><rp>)</rp></ruby>が":   "大雪が",
		"<ruby><rb>大<rt>おお<rb>雪<rp>(<rt>ゆき<rp>)</ruby>が":      "大雪が",
		"<code>&amp;lt;</code>":                               "&lt;",
		"?a=1&copy=2 &notit; &copy;":                          "?a=1&copy=2 &notit; ©",
	} {
		if got := text.Line(Plain(source)); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestLooseKeepsBareTags(t *testing.T) {
	if got := Loose("The <select> is <em>new</em> in <?php"); got != "The <select> is new in <?php" {
		t.Errorf("got %q", got)
	}
}

func TestContent(t *testing.T) {
	if got := Content(" a<![CDATA[</title>&lt;]]>&lt;<b>\n"); got != "a</title>&lt;<<b>" {
		t.Errorf("got %q", got)
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<root a="b"><p>c &amp;lt; <![CDATA[d]]><style>e</style><br/></root>`)
	f.Fuzz(func(t *testing.T, source string) {
		if got := Plain(source) + Loose(source); !strings.ContainsAny(source, "<&") && got != source+source {
			t.Errorf("text without markup became %q", got)
		}
	})
}
