package feed

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

const feedAddress = "https://reader:hunter2@example.org/news/feed.xml?key=hunter2"

func rss(items ...string) string {
	return `<rss version="2.0"><channel><title>Parish news</title><item>` + strings.Join(items, "</item><item>") + `</item></channel></rss>`
}

func atom(entries ...string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom"><title>Parish news</title><entry>` + strings.Join(entries, "</entry><entry>") + `</entry></feed>`
}

func jsonFeed(items ...string) string {
	return `{"version": "https://jsonfeed.org/version/1.1", "title": "Parish news", "items": [{` + strings.Join(items, "}, {") + `}]}`
}

func only(t *testing.T, document, contentType string) Entry {
	t.Helper()
	doc, err := Parse([]byte(document), contentType, feedAddress)
	if err != nil || len(doc.Entries) != 1 {
		t.Fatalf("%q gave %d entries and the error %v", document, len(doc.Entries), err)
	}
	return doc.Entries[0]
}

func TestEncodings(t *testing.T) {
	const russian, japan = "Мост закрыт", "橋は通行止め"
	in := func(e encoding.Encoding, s string) string {
		encoded, err := e.NewEncoder().String(s)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	declared := func(name, title string) string {
		return `<?xml version="1.0" encoding="` + name + `"?>` + rss("<title>"+title+"</title>")
	}
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	asJSON := jsonFeed(`"title": "` + russian + `"`)
	for name, c := range map[string]struct{ body, contentType, want string }{
		"nothing declared":           {rss("<title>" + russian + "</title>"), "text/xml", russian},
		"mark over header":           {"\ufeff" + declared("koi8-r", russian), "text/xml; charset=latin1", russian},
		"two marks":                  {"\ufeff\ufeff" + declared("utf-8", russian), "", russian},
		"UTF-16":                     {in(little, declared("utf-16", russian)), "", russian},
		"UTF-16, big end first":      {in(big, declared("utf-16", russian)), "text/xml; charset=utf-8", russian},
		"UTF-16 claimed by .NET":     {declared("utf-16", russian), "", russian},
		"JSON with a mark":           {"\ufeff" + asJSON, "", russian},
		"JSON in UTF-16":             {in(little, asJSON), "", russian},
		"JSON by header":             {in(charmap.KOI8R, asJSON), "application/json; charset=koi8-r", russian},
		"header over declaration":    {in(charmap.KOI8R, declared("utf-8", russian)), `text/xml; Charset="KOI8-R"`, russian},
		"unknown header":             {in(charmap.KOI8R, declared("koi8-r", russian)), "text/xml; charset=none", russian},
		"declared after a warning":   {`Warning: Undefined key "a"<br>` + in(charmap.KOI8R, declared("koi8-r", russian)), "", russian},
		"escape sequences":           {in(japanese.ISO2022JP, declared("ISO-2022-JP", japan)), "", japan},
		"Latin-1 means Windows-1252": {declared("iso-8859-1", "\x93Caf\xe9\x94"), "", "“Café”"},
		"declaration quoted in JSON": {jsonFeed(`"title": "` + russian + `", "content_text": "<?xml version='1.0' encoding='latin1'?>"`), "", russian},
		"declaration quoted in XML":  {rss("<title>" + russian + `</title><description><![CDATA[<?xml version="1.0" encoding="latin1"?>]]></description>`), "", russian},
	} {
		t.Run(name, func(t *testing.T) {
			if got := only(t, c.body, c.contentType).Title; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDamageDoesNotLoseTheFeed(t *testing.T) {
	const warning = "<br />\n<b>Warning</b>: Undefined array key \"feed\" in <b>/srv/rss.php</b> on line <b>3</b><br />\n"
	sound, soundJSON := rss("<title>Bridge shut</title>"), jsonFeed(`"title": "Bridge shut"`)
	documents := []string{
		warning + sound, sound + warning, "\r\n\r\n" + sound + "\x00\x1a", strings.Repeat(warning, 200) + sound,
		warning + soundJSON, soundJSON + warning,
		`<!DOCTYPE rss [<!ENTITY secret SYSTEM "file:///nowhere">]>` + sound,
		rss(`<enclosure url="a.mp3"><title>Bridge shut</title>`),
		rss(`<description>one<br>two</p></description><title>Bridge shut</title>`),
		rss(`<a@b c@d="e"/><x:1/><:y/><é:ü>z</é:ü><title>Bridge shut</title><title>Second</title>`),
		rss(strings.Repeat("<a>", 10_000) + `<title>Bridge shut</title>`),
		strings.Replace(sound, "<channel>", "<channel></channel><channel><items>", 1),
		rss(`<!-- <title>Draft</title> --><title>Bridge shut</title>`),
		jsonFeed("\"title\": \"Bridge\nshut\""), jsonFeed(`"title": "Bridge\u0008 shut"`),
		jsonFeed(`"title": "Bridge shut", "tags": 7, "author": [[]], "url": {}, "summary": null`),
	}
	for _, stray := range []string{"\x00", "\x08", "\x1b", "\uffff", "\u202e", "&#8;", "&#x1B;", "&#xFFFE;"} {
		documents = append(documents, rss("<title>Bri"+stray+"dge shut</title>"), atom("<title>Bri"+stray+"dge shut</title>"))
	}
	for _, document := range documents {
		if got := only(t, document, "").Title; got != "Bridge shut" {
			t.Errorf("%.200q gave %q", document, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole, wholeJSON := rss("<title>a</title>"), jsonFeed(`"title": "a"`)
	for document, want := range map[string]error{
		" \r\n": errEmpty,
		"<!DOCTYPE html><html><body>Sign in</body></html>": errWebPage,
		"\x89PNG\r\n\x1a\n\x00":                            errNotText,
		"Service unavailable":                              errNotFeed,
		`{"error": "no such feed"}`:                        errNotFeed,
		whole[:len(whole)-20]:                              errTruncated,
		wholeJSON[:len(wholeJSON)-3]:                       errTruncated,
		jsonFeed(`"title": "a",`):                          errBadJSON,

		rss(slices.Repeat([]string{""}, domain.MaxFeedEntries+1)...):      errTooMany,
		jsonFeed(slices.Repeat([]string{""}, domain.MaxFeedEntries+1)...): errTooMany,
		rss(strings.Repeat("<a b c d/>", maxNodes/4)):                     errTooDense,
		whole + strings.Repeat(" ", domain.MaxFeedBytes):                  errTooLarge,
	} {
		if _, err := Parse([]byte(document), "", feedAddress); !errors.Is(err, want) {
			t.Errorf("%.60q: got %v, want %v", document, err, want)
		}
	}
	doc, err := Parse([]byte(rss(slices.Repeat([]string{"<title>a</title>"}, domain.MaxFeedEntries)...)), "", feedAddress)
	if err != nil || len(doc.Entries) != domain.MaxFeedEntries {
		t.Errorf("a feed at the limit gave %d entries and %v", len(doc.Entries), err)
	}
}

func TestEveryFormatGivesTheSameEntry(t *testing.T) {
	want := Entry{GUID: "n1", Alert: domain.Alert{
		Title: "Bridge shut", URL: "https://example.org/1", Summary: "Until May", Authors: []string{"Ada"}, Tags: []string{"roads"},
		Published: time.Date(2025, 3, 4, 5, 6, 7, 0, time.UTC),
	}}
	for _, document := range []string{
		rss(`<guid>n1</guid><title>Bridge shut</title><link>https://example.org/1</link><description>Until May</description>
			<author>ada@example.org (Ada)</author><category>roads</category><pubDate>Tue, 04 Mar 2025 05:06:07 GMT</pubDate>`),
		atom(`<id>n1</id><title>Bridge shut</title><link href="/1"/><summary>Until May</summary>
			<author><name>Ada</name></author><category term="roads"/><updated>2025-03-04T06:06:07+01:00</updated>`),
		`<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:title>Parish news</a:title><a:entry><a:id>n1</a:id><a:title>Bridge shut</a:title>
			<a:link href="/1"/><a:content>Until May</a:content><a:category term="roads"/><a:published>2025-03-04T05:06:07Z</a:published>
			</a:entry><a:author><a:name>Ada</a:name></a:author></a:feed>`,
		`<r:rss xmlns:r="http://backend.userland.com/rss2"><r:channel><r:title>Parish news</r:title><r:item><r:guid>n1</r:guid>
			<r:title>Bridge shut</r:title><r:link>/1</r:link><r:description>Until May</r:description><r:author>Ada</r:author>
			<r:category>roads</r:category><r:pubDate>4 Mar 2025 05:06:07 GMT</r:pubDate></r:item></r:channel></r:rss>`,
		`<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/"><channel><title>Parish news</title></channel>
			<item rdf:about="n1"><title>Bridge shut</title><link>https://example.org/1</link><description>Until May</description>
			<d:creator>Ada</d:creator><d:subject>roads</d:subject><d:date>2025-03-04T05:06:07Z</d:date></item></rdf:RDF>`,
		jsonFeed(`"id": "n1", "title": "Bridge shut", "url": "/1", "content_html": "<p>Until May</p>", "authors": [{"name": "Ada"}],
			"tags": ["roads"], "date_published": "2025-03-04T05:06:07Z"`),
	} {
		doc, err := Parse([]byte(document), "", feedAddress)
		if len(doc.Entries) > 0 {
			doc.Entries[0].Updated = time.Time{}
		}
		if err != nil || doc.Title != "Parish news" || !reflect.DeepEqual(doc.Entries, []Entry{want}) {
			t.Errorf("%s\ngave %+v, %v", document, doc, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rss(`<title>a &amp; <b>b</b></title><link>/a</link><pubDate>4 Mar 25 5:06 pm ET</pubDate><dc:creator>A B, C D</dc:creator><x:y z="1">2</x:y>`))
	f.Add(atom(`<title type="xhtml"><div>a</div></title><link xml:base="//b/" href="c"/><media:group><media:description><![CDATA[d]]></media:description></media:group>`))
	f.Add(jsonFeed(`"id": 1, "content_html": "<p>a", "_x": {"y": [1, true]}, "author": "b", "attachments": [{"url": "c"}]`))
	f.Fuzz(func(t *testing.T, document string) {
		doc, err := Parse([]byte(document), "", feedAddress)
		if _, refused := domain.RefusalOf(err); err != nil && !refused || errors.Is(err, errBadXML) {
			t.Fatalf("the error %v is not one for users", err)
		}
		for _, e := range doc.Entries {
			for _, s := range slices.Concat(e.Authors, e.Tags, []string{e.Title, e.Summary, e.URL}) {
				if s != text.Line(s) || !utf8.ValidString(s) {
					t.Errorf("%q is not a clean line", s)
				}
			}
			if e.Title == "" || e.URL != "" && !isWebLink(e.URL) {
				t.Errorf("the entry has the title %q and the link %q", e.Title, e.URL)
			}
			if strings.Contains(e.URL, "hunter2") && !strings.Contains(document, "hunter2") {
				t.Errorf("the link %q has the feed's credentials", e.URL)
			}
		}
		if again := compare(marks(compare(nil, nil, doc.Entries)), nil, doc.Entries); slices.ContainsFunc(again.Entries, func(s Seen) bool { return s.New }) {
			t.Error("the same document has new entries the second time")
		}
	})
}

func marks(changes Changes) []domain.Mark {
	var window []domain.Mark
	for _, e := range changes.Entries {
		window = append(window, e.Mark)
	}
	return window
}

// busyFeed has 1,000 entries of about 600 bytes, numbered from first.
func busyFeed(first int) []byte {
	items := make([]string, 1000)
	for i := range items {
		items[i] = fmt.Sprintf(`<title>Council agrees to repair bridge %[1]d &amp; its approach</title>
<link>https://example.org/news/%[1]d?utm_source=rss</link><guid isPermaLink="false">news-%[1]d</guid>
<pubDate>Tue, 04 Mar 2025 05:06:07 GMT</pubDate><dc:creator>Ada Quill</dc:creator><category>roads</category>
<description>&lt;p&gt;Work on bridge %[1]d begins in spring and should take six weeks. Buses will use the &lt;a href="/map"&gt;ring
road&lt;/a&gt; meanwhile, and the footpath stays open except at night, when the old deck is lifted out in sections.&lt;/p&gt;</description>`, first+i)
	}
	return []byte(rss(items...))
}

func BenchmarkParse(b *testing.B) {
	body := busyFeed(0)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(body, "", feedAddress); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	before, _ := Parse(busyFeed(0), "", feedAddress)
	after, _ := Parse(busyFeed(500), "", feedAddress)
	window := marks(compare(nil, nil, before.Entries))
	b.ReportAllocs()
	for b.Loop() {
		m := memory{window: window, departed: map[string]domain.Mark{}}
		m.poll(after.Entries)
	}
}

// BenchmarkParseHostile reads documents that are made to cost as much as the limits allow.
func BenchmarkParseHostile(b *testing.B) {
	longBase := `<feed xml:base="https://example.org/` + strings.Repeat("a/", 1000) + `">`
	for name, document := range map[string]string{
		"deep":       rss(slices.Repeat([]string{"<title>a</title>" + strings.Repeat(strings.Repeat("<a>", 60)+strings.Repeat("</a>", 60), 800)}, 20)...),
		"unclosed":   rss(strings.Repeat("<a>", 900_000)),
		"nested":     rss(strings.Repeat("<category>", 60) + strings.Repeat("&a;", 6<<20) + strings.Repeat("</category>", 60)),
		"namespaces": `<rss ` + strings.Repeat(`xmlns:a="b" `, 100_000) + `>` + strings.Repeat("<a:b/>", 500_000) + `</rss>`,
		"base":       longBase + strings.Repeat("<entry>"+strings.Repeat(`<link href="a"/>`, 90)+"</entry>", 5000) + "</feed>",
		"JSON":       jsonFeed(`"title": "a", "authors": [` + strings.Repeat("{},", 900_000) + `{}]`),
		"long texts": rss(slices.Repeat([]string{"<description>" + strings.Repeat("notes ", 31000) + "</description>"}, 100)...),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse([]byte(document), "", feedAddress); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
