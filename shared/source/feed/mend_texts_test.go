package feed

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachEntryGetsItsOwnTextBack(t *testing.T) {
	texts := []string{numberSign + "1", "a ]]&gt; b", "", numberSign + "99999"}
	for n := range 200 { // enough for several batches
		texts = append(texts, strings.TrimSpace(strings.Repeat(fmt.Sprint(n, " "), n+1)))
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = fmt.Sprintf("<title>%d</title><description>%s</description>", i, text)
	}
	doc, err := Parse([]byte(rss(items...)), "", feedAddress)
	if err != nil || len(doc.Entries) != len(texts) {
		t.Fatalf("%d entries (%v), want %d", len(doc.Entries), err, len(texts))
	}
	for i, entry := range doc.Entries {
		if want := strings.ReplaceAll(texts[i], "&gt;", ">"); entry.Summary != want {
			t.Errorf("entry %d has %q, want %q", i, entry.Summary, want)
		}
	}
}
