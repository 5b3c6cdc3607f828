package rule

import (
	"testing"

	"feedme/shared/domain"
)

func TestARuleTreatsARenamedSourceAsBefore(t *testing.T) {
	matches := func(when, id, name string) bool {
		t.Helper()
		alert := domain.Alert{Title: "Disk full", Source: id, SourceTitle: name}
		result := Match([]domain.Rule{{When: when}}, Input{Alert: alert})
		if result.Err != nil {
			t.Fatalf("%s: %v", when, result.Err)
		}
		return result.Matched
	}
	for _, when := range []string{
		`source == "Vendor"`, `source == 'Vendor'`, `"Vendor" == source`, `source != "Vendor"`,
		`is(source, "vendor")`, `has(source, "vendor")`, `lower(source) == "vendor"`,
		`source in ["Vendor", "Other"] and has(title, "disk")`,
		`source in ["Vendor", "Other"] and has(title, "webinar")`,
		`has(title, "disk") && source not in ["Vendor"]`,
		`!(source in ["Vendor"]) || title matches "^\\d+$"`,
		`has(title, "webinar") or source != "Vendor"`,
	} {
		rewritten := WithSourceIDs(when, "Vendor", []string{"v"})
		if matches(rewritten, "v", "Acme") != matches(when, "v", "Vendor") {
			t.Errorf("%s became %s, which treats the source otherwise", when, rewritten)
		}
		if matches(rewritten, "o", "Other") != matches(when, "o", "Other") {
			t.Errorf("%s became %s, which treats another source otherwise", when, rewritten)
		}
	}
}

func TestARuleThatDoesNotNameASourceIsNotRewritten(t *testing.T) {
	for _, when := range []string{`source startsWith "Ven"`, `title=='Vendor' && source!="Other"`} {
		if got := WithSourceIDs(when, "Vendor", []string{"v"}); got != when {
			t.Errorf("%s became %s", when, got)
		}
	}
}
