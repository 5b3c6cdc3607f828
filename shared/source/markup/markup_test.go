package markup

import (
	"errors"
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

func keepAll(*Element) (bool, error) { return false, nil }

func TestWalk(t *testing.T) {
	root, err := Walk(`Notice: <b>x</b><n:Root A='1 &amp; 2'><open><title>a<![CDATA[</title>&lt;]]>&lt;</title><c/></n:root> after`, []string{"root"}, keepAll)
	if err != nil || root.Attr("a") != "1 & 2" || len(root.Children) != 3 || root.Children[1].Text() != "a</title>&lt;<" {
		t.Errorf("got %+v, %v", root, err)
	}
	for document, want := range map[string]error{"<other/>": ErrNoRoot, "<root><a></a>": ErrTruncated} {
		if _, err := Walk(document, []string{"root"}, keepAll); !errors.Is(err, want) {
			t.Errorf("%s: got %v", document, err)
		}
	}
}

func measure(e *Element) (elements, depth int) {
	for _, child := range e.Children {
		n, d := measure(child)
		elements, depth = elements+n, max(depth, d)
	}
	return elements + 1, depth + 1
}

func TestWalkBoundsWhatItKeeps(t *testing.T) {
	const n = 2 * maxElements
	for _, inner := range []string{strings.Repeat("<a/>", n), strings.Repeat("<a>", n) + strings.Repeat("</a>", n)} {
		root, err := Walk("<root>"+inner+"</root>", []string{"root"}, keepAll)
		if err != nil {
			t.Fatal(err)
		}
		if elements, depth := measure(root); elements > maxElements+1 || depth > maxDepth {
			t.Errorf("%d elements were kept, %d deep", elements, depth)
		}
	}
}

func TestWalkBoundsNames(t *testing.T) {
	long := strings.Repeat("a", 10_000)
	root, err := Walk(`<root><`+long+` b=" c ">d</`+long+`><e/></root>`, []string{"root"}, keepAll)
	if err != nil || len(root.Children) != 2 {
		t.Fatalf("got %+v, %v", root, err)
	}
	if e := root.Children[0]; len(e.Name) > 200 || e.Attr("b") != "c" || e.Inner != "d" {
		t.Errorf("got %+v", e)
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<root a="b"><p>c &amp;lt; <![CDATA[d]]><style>e</style><br/></root>`)
	f.Fuzz(func(t *testing.T, source string) {
		if got := Plain(source) + Loose(source); !strings.ContainsAny(source, "<&") && got != source+source {
			t.Errorf("text without markup became %q", got)
		}
		_, _ = Walk(source, []string{"root"}, func(e *Element) (bool, error) {
			if !strings.HasPrefix(source[e.Offset:], e.Inner) {
				t.Errorf("%q is not at offset %d", e.Inner, e.Offset)
			}
			return e.Text() == "", nil
		})
	})
}
