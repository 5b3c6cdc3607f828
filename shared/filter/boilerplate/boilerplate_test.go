package boilerplate

import (
	"strings"
	"testing"

	"feedme/shared/domain"
)

var headlines = []string{
	"Bees return to the valley", "A comet is named after its finder", "Rain floods the old tunnel",
	"Poets meet in Lisbon again", "Nurses get the new contract", "Żubry wracają do lasu",
}

// feedOf fills two templates with each headline.
func feedOf(title, summary string) []domain.Alert {
	var entries []domain.Alert
	for _, headline := range headlines {
		entries = append(entries, domain.Alert{
			Title:   strings.ReplaceAll(title, "%", headline),
			Summary: strings.ReplaceAll(summary, "%", headline),
		})
	}
	return entries
}

func TestOnlyAnEntrysOwnTextIsLeft(t *testing.T) {
	for name, c := range map[string]struct{ title, summary, wantTitle, wantSummary string }{
		"nothing repeated": {"%", "%", "%", "%"},
		"one word":         {"%", "Comments", "%", ""},
		"a last word":      {"%", "% Comments", "%", "%"},
		"a footer":         {"%", "%\n\nSubscribe to  our newsletter.", "%", "%"},
		"a template":       {"%", "The post % appeared first on Daily Bugle.", "%", "%"},
		"the site's name":  {"% | Bugle", "", "%", ""},
		"most of a title":  {"The weekly letter of the valley's society: %", "", "The weekly letter of the valley's society: %", ""},
	} {
		entries, want := feedOf(c.title, c.summary), feedOf(c.wantTitle, c.wantSummary)
		pattern := Find(entries)
		for i, entry := range entries {
			entry.Boilerplate = pattern.In(entry)
			if title, summary := entry.OwnText(); title != want[i].Title || summary != want[i].Summary {
				t.Errorf("%s: %q and %q are left", name, title, summary)
			}
		}
	}
}

func TestItTakesNearlyAllOfSeveralEntries(t *testing.T) {
	footed, plain := feedOf("%", "% Read more here"), feedOf("%", "%")
	for name, c := range map[string]struct {
		entries []domain.Alert
		found   bool
	}{
		"five of six": {append(plain[:1:1], footed[1:]...), true},
		"four of six": {append(plain[:2:2], footed[2:]...), false},
		"all of four": {footed[:4], false},
	} {
		if found := Find(c.entries).In(footed[3]).Summary != nil; found != c.found {
			t.Errorf("%s: found is %v", name, found)
		}
	}
}
