package notify

import (
	"bytes"
	"strings"
	"testing"

	"github.com/mmcdole/gofeed/atom"
)

func TestAFeedReaderFindsEachPart(t *testing.T) {
	it := item(publicBase, 1)
	it.AlertID = "a1"
	it.Title = `Tom & "Jerry" <script>`
	it.Summary = "<img src=x> and a \x00 byte"
	test := Message{ID: "m9", Type: TypeTest, Time: now, Items: []Item{{Title: "Connected"}}}
	body, err := Feed{ID: "d1", Title: "Papers", HomeURL: publicBase, Messages: []Message{alert(it), test}}.Atom()
	if err != nil {
		t.Fatal(err)
	}
	feed, err := new(atom.Parser).Parse(bytes.NewReader(body))
	if err != nil || len(feed.Entries) != 2 {
		t.Fatalf("%v in %s", err, body)
	}

	entry := feed.Entries[0]
	got := []string{feed.Updated, entry.ID, entry.Title, entry.Links[0].Href, entry.Authors[0].Name, feed.Entries[1].ID}
	want := []string{"2026-03-01T12:00:00Z", "urn:feedme:d1:a1", it.Title, it.URL, "Ada Byron", "urn:feedme:d1:m9"}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		t.Errorf("got %q, want %q", got, want)
	}
	expect(t, entry.Content.Value, "&lt;img src=x&gt; and a byte", `href="`+it.Up+`"`, `href="`+it.Down+`"`, it.Source)
}
