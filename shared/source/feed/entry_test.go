package feed

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"feedme/shared/domain"
)

func TestTitles(t *testing.T) {
	for document, want := range map[string]string{
		rss(`<title>Salt & pepper&nbsp;&mdash; R&D</title>`):                                 "Salt & pepper — R&D",
		rss(`<title>Salt &amp;amp; pepper&amp;#8217;s</title>`):                              "Salt & pepper’s",
		rss(`<title><![CDATA[Salt &amp; <em>pepper</em>]]></title>`):                         "Salt & pepper",
		rss(`<title>Why 1 &lt; 2 and List&lt;T&gt; need a &lt;table&gt;</title>`):            "Why 1 < 2 and List<T> need a <table>",
		rss(`<title>Option<Box<T>> explained</title>`):                                       "Option<Box<T>> explained",
		rss(`<title>A stray &lt;/div&gt; broke &lt;b&gt;it &lt;/b&gt;all&lt;/p&gt;</title>`): "A stray </div> broke it all",
		rss("<title>\r\n\tTwo\r\n\tlines </title>"):                                          "Two lines",
		rss(`<media:title>Photo</media:title><title>Story</title>`):                          "Story",
		rss(`<description>&lt;p&gt;Only a note&lt;/p&gt;</description>`):                     "Only a note",
		rss(`<link>https://example.org/bare</link>`):                                         "https://example.org/bare",
		atom(`<title>Close with &lt;b&gt;&lt;/b&gt;</title>`):                                "Close with <b></b>",
		atom(`<title type="html">A &lt;i&gt;fine&lt;/i&gt; &amp;lt;br&amp;gt; tag</title>`):  "A fine <br> tag",
		atom(`<title type="xhtml"><x:div>A <x:b>fine</x:b> &lt;i&gt; tag</x:div></title>`):   "A fine <i> tag",
		atom(`<source><title>Elsewhere</title></source><title>Here</title>`):                 "Here",
		jsonFeed(`"title": "\u001b[1;32mPassed\u001b[0m"`):                                   "Passed",
		jsonFeed(`"title": "<b>Salt</b> &amp; <pepper>"`):                                    "Salt & <pepper>",
		rss("<title>" + strings.Repeat("я", 300) + "</title>"):                               strings.Repeat("я", 300),
		rss("<title>" + strings.Repeat("я", 301) + "</title>"):                               strings.Repeat("я", 299) + "…",
	} {
		if got := only(t, document, "").Title; got != want {
			t.Errorf("%s\ngot %q, want %q", document, got, want)
		}
	}
}

func TestSummaries(t *testing.T) {
	for _, document := range []string{
		rss(`<description><![CDATA[<style>p{color:red}</style><p>Shut</p><p>until <b>M</b>ay</p><script>a<b</script>]]></description>`),
		rss(`<description>&amp;lt;p&amp;gt;Shut until May&amp;lt;/p&amp;gt;</description>`),
		rss(`<description><p>Shut<br/>until May</p></description>`),
		rss(`<description>&lt;img src="a.png"&gt;</description><content:encoded>Shut until May</content:encoded>`),
		rss(`<description> &lt;![CDATA[&lt;p&gt;Shut until &lt;b&gt;May&lt;/b&gt;&lt;/p&gt;]]&gt;</description>`),
		rss(`<itunes:summary>Shut until May</itunes:summary>`),
		atom(`<content type="xhtml"><div><p>Shut</p>until May</div></content>`),
		atom(`<content type="text/html" mode="base64">PHA+U2h1dCB1bnRpbCBNYXk8L3A+</content>`),
		atom(`<m:group xmlns:m="http://search.yahoo.com/mrss/"><m:description>Shut until May</m:description></m:group>`),
		rss(`<body xmlns="http://www.w3.org/1999/xhtml"><p>Shut</p>until May</body>`),
		rss(`<fullitem>&lt;p&gt;Shut until May</fullitem>`),
		jsonFeed(`"content_text": "Shut\nuntil May"`),
		jsonFeed(`"summary": " ", "content_text": "\n", "content_html": "Shut until May"`),
	} {
		if got := only(t, document, "").Summary; got != "Shut until May" {
			t.Errorf("%s\ngave %q", document, got)
		}
	}
}

func TestLinks(t *testing.T) {
	for element, want := range map[string]string{
		`<link>https://example.org/?a=1&copy=2&amp;reg=3&utm_source=x</link>`: "https://example.org/?a=1&copy=2&reg=3&utm_source=x",
		`<link href="https://example.org/?a=1&copy=2&amp;b=3"/>`:              "https://example.org/?a=1&copy=2&b=3",
		"<link>\n <![CDATA[https://example.org/a b/100%/é]]>\n</link>":        "https://example.org/a%20b/100%25/é",
		`<link>../about</link>`:                                               "https://example.org/about",
		`<link>#latest</link>`:                                                "https://example.org/news/feed.xml#latest",
		`<link>//example.net/1</link>`:                                        "https://example.net/1",
		`<link>www.example.net/1</link>`:                                      "https://www.example.net/1",
		`<link xml:base="/2025/index.html" href="1"/>`:                        "https://example.org/2025/1",
		`<link rel="self" href="/self"/><link rel="alternate" href="/page"/>`: "https://example.org/page",
		`<link type="application/pdf" href="/pdf"/><link href="/page"/>`:      "https://example.org/page",
		`<guid>https://example.org/guid</guid><enclosure url="/1.mp3"/>`:      "https://example.org/guid",
		`<guid>https://example.org/guid</guid><link>/page</link>`:             "https://example.org/page",
		`<guid isPermaLink="false">https://example.org/guid</guid>`:           "",
		`<guid isPermaLink="true">1234</guid><enclosure url="/1.mp3"/>`:       "https://example.org/1.mp3",
		`<link>javascript:alert(1)</link>`:                                    "",
		"<link>java\nscript:alert(1)</link>":                                  "",
		`<link xml:base="javascript:alert(1)//" href="1"/>`:                   "",
		`<link>https://example.org/` + strings.Repeat("a", 3000) + `</link>`:  "",
	} {
		if got := only(t, rss("<title>a</title>"+element), "").URL; got != want {
			t.Errorf("%.100s\ngot %q, want %q", element, got, want)
		}
	}
	nested := `<feed xml:base="https://example.net/a/"><entry xml:base="b/"><title>a</title><link href="c"/></entry></feed>`
	if got := only(t, nested, "").URL; got != "https://example.net/a/b/c" {
		t.Errorf("nested bases gave %q", got)
	}
}

func TestAuthors(t *testing.T) {
	for written, want := range map[string][]string{
		"Ada Quill &lt;ada@example.org&gt;":                    {"Ada Quill"},
		"ada@example.org":                                      {"ada@example.org"},
		"Quill, Ada":                                           {"Quill, Ada"},
		"Ada Quill, Science Editor":                            {"Ada Quill, Science Editor"},
		"Quill and Sons":                                       {"Quill and Sons"},
		"Ada Quill, Bo Reed and Cy Moss":                       {"Ada Quill", "Bo Reed", "Cy Moss"},
		"Ada Quill (Univ. A, Dept. (B)), Bo Reed":              {"Ada Quill", "Bo Reed"},
		"Quill, Ada; Reed, Bo":                                 {"Quill, Ada", "Reed, Bo"},
		"Quill, A. B., Reed, B.":                               {"Quill, A. B.", "Reed, B."},
		"Ada Quill, Mausam, Bo Reed":                           {"Ada Quill", "Mausam", "Bo Reed"},
		"Ada Quill, Jr., Bo Reed":                              {"Ada Quill Jr.", "Bo Reed"},
		`&lt;a href="/a"&gt;Ada Quill&lt;/a&gt;, Bo Reed`:      {"Ada Quill", "Bo Reed"},
		"Quill, Ada</dc:creator><dc:creator>Bo Reed, Esq Ret.": {"Quill, Ada", "Bo Reed, Esq Ret."},
	} {
		if got := only(t, rss("<title>a</title><dc:creator>"+written+"</dc:creator>"), "").Authors; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
	for _, document := range []string{
		`<rss><channel><managingEditor>ada@example.org (Ada)</managingEditor><item><title>a</title></item></channel></rss>`,
		`<feed><author><name>Desk</name></author><entry><title>a</title><source><author><name>Ada</name></author></source></entry></feed>`,
		rss(`<title>a</title><dc:author>Ada</dc:author>`),
		jsonFeed(`"title": "a", "authors": [{"name": "Ada"}` + strings.Repeat(`, {"name": "Ada"}`, 5000) + `]`),
		`{"version": "https://jsonfeed.org/version/1", "author": {"name": "Ada"}, "items": [{"title": "a"}]}`,
	} {
		if got := only(t, document, "").Author(); got != "Ada" {
			t.Errorf("%s gave %q", document, got)
		}
	}
}

func TestTags(t *testing.T) {
	for _, elements := range []string{
		`<category>roads</category><dc:subject>town hall</dc:subject><category>roads</category>`,
		`<itunes:category text="roads"/><itunes:keywords>roads, town hall,</itunes:keywords>`,
		`<media:group><media:category label="Roads">roads</media:category><media:keywords>town hall</media:keywords></media:group>`,
	} {
		if got := only(t, rss("<title>a</title>"+elements), ""); !slices.Equal(got.Tags, []string{"roads", "town hall"}) || got.Attributes != nil {
			t.Errorf("%s\ngave %q and %v", elements, got.Tags, got.Attributes)
		}
	}
}

func TestExtensionsBecomeAttributes(t *testing.T) {
	for document, want := range map[string]map[string]domain.Value{
		rss(`<title>a</title><slash:comments>12</slash:comments><job:zip>01234</job:zip><job:remote>true</job:remote>
			<job:skill>Go</job:skill><job:skill>SQL</job:skill><severity>high</severity>
			<media:group><media:community><media:statistics views="5"/></media:community></media:group>`): {
			"slash_comments": domain.Number(12), "job_zip": domain.Text("01234"), "job_remote": domain.Flag(true),
			"job_skill": domain.List("Go", "SQL"), "severity": domain.Text("high"), "media_statistics_views": domain.Number(5),
		},
		jsonFeed(`"title": "a", "_shop": {"price": 9.5, "sizes": ["S", "M"], "sale": false, "note": null}`): {
			"shop_price": domain.Number(9.5), "shop_sizes": domain.List("S", "M"), "shop_sale": domain.Flag(false),
		},
		rss(`<title>a</title><zone>3</zone>` + strings.Repeat("<within>", 20) + "deep" + strings.Repeat("</within>", 20)): {"zone": domain.Number(3)},
		jsonFeed(`"title": "a", "_zone": 3, "_x": ` + strings.Repeat(`{"x": `, 60) + "1" + strings.Repeat("}", 60)):       {"zone": domain.Number(3)},
	} {
		if got := only(t, document, "").Attributes; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTidyBoundsAnAlert(t *testing.T) {
	long := strings.Repeat("𝕏", 10_000)
	huge := domain.Alert{Title: long, Summary: long, Attributes: map[string]domain.Value{"severity": domain.Text("high")}}
	for i := range 500 {
		name := fmt.Sprint(i, long)
		huge.Authors, huge.Tags, huge.Attributes[name] = append(huge.Authors, name), append(huge.Tags, name), domain.Text(long)
	}
	tidied := Tidy(huge)
	encoded, _ := json.Marshal(tidied)
	if len(encoded) > 16<<10 || !utf8.Valid(encoded) || tidied.Attributes["severity"].Text != "high" {
		t.Errorf("the alert takes %d bytes, and its severity is %q", len(encoded), tidied.Attributes["severity"].Text)
	}
}

func TestTheWholeTextIsKeptBesideTheSummary(t *testing.T) {
	long := strings.Repeat("word ", 1000) + "nginx"
	for document, want := range map[string]string{
		rss(`<description>Short</description>`):                                               "",
		rss(`<description>Short</description><content:encoded>&lt;p>Short</content:encoded>`): "",
		rss(`<description>Short</description><content:encoded>&lt;p>nginx</content:encoded>`): "Short nginx",
		rss(`<description>` + long + `</description>`):                                        long,
		atom(`<summary>word</summary><content type="html">&lt;p>` + long + `</content>`):      long,
		jsonFeed(`"summary": "Short", "content_html": "<p>nginx</p>"`):                        "Short nginx",
		rss(`<description>` + strings.Repeat("я", domain.MaxTextBytes) + `</description>`):    strings.Repeat("я", domain.MaxTextBytes/2),
	} {
		if got := only(t, document, "").Text; got != want {
			t.Errorf("%.100s\ngave %d bytes: %.50q", document, len(got), got)
		}
	}
}

func TestDamagedCharactersShowButDoNotChangeAMark(t *testing.T) {
	for written, want := range map[string]string{"Its\xff": "Its\ufffd", "It\u0092s": "It’s", "Its\u0085": "Its…"} {
		entry := only(t, rss("<title>"+written+"</title><description>"+written+"</description>"), "")
		clean := only(t, rss("<title>Its</title><description>Its</description>"), "")
		if entry.Title != want || entry.Summary != want || fingerprint(entry) != fingerprint(clean) {
			t.Errorf("%q gave %+v", written, entry)
		}
	}
}

func TestAddressesAndIDsStayAsPublished(t *testing.T) {
	got := only(t, atom(`<title>a</title><id xml:base="https://example.net/">é 1</id><link href="https://example.org/é"/>`), "")
	if got.GUID != "é 1" || got.URL != "https://example.org/é" {
		t.Errorf("got %+v", got)
	}
}

func TestTheCommentsLinkIsKept(t *testing.T) {
	for _, document := range []string{
		rss(`<title>a</title><comments>https://example.org/talk</comments>`),
		atom(`<title>a</title><link rel="replies" type="application/atom+xml" href="/x"/><link rel="replies" type="text/html" href="/talk"/>`),
	} {
		if got := only(t, document, "").Attributes["comments"].Text; got != "https://example.org/talk" {
			t.Errorf("%s gave %q", document, got)
		}
	}
}

func TestAnAdvisorysIDsBecomeAttributes(t *testing.T) {
	got := only(t, rss("<title>a</title><content:encoded>"+strings.Repeat("word ", 999)+"CVE-2025-1234</content:encoded>"), "")
	if !slices.Equal(got.Attributes["cve"].List, []string{"CVE-2025-1234"}) {
		t.Errorf("got %+v", got.Attributes)
	}
}

func TestAttributesMayHaveAtomsPrefix(t *testing.T) {
	document := atom(`<link xmlns:a="http://www.w3.org/2005/Atom" a:rel="edit" a:href="https://example.org/edit"/>
		<link xmlns:a="http://www.w3.org/2005/Atom" a:href="https://example.org/page"/>`)
	if got := only(t, document, "").URL; got != "https://example.org/page" {
		t.Errorf("the link is %q", got)
	}
}
