package feature

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"feedme/shared/domain"
)

func names(alert domain.Alert) string {
	var all []string
	for _, f := range Of(alert).Features {
		all = append(all, f.Name)
	}
	return strings.Join(all, " ")
}

func TestTheTitleAndTheSummarysRepeatedWordsAreCounted(t *testing.T) {
	var opening strings.Builder
	for i := range 2 * maxWords {
		fmt.Fprint(&opening, "opening", i, " ")
	}
	set := Of(domain.Alert{Title: "Trial", Summary: opening.String() + "dose migraine migraines dose migraine"})
	var got []string
	for _, f := range set.Features {
		got = append(got, f.Value)
	}
	if len(got) != maxWords || !strings.HasPrefix(strings.Join(got, " "), "trial migraine dose opening0 opening1 ") {
		t.Errorf("the features are %v", got)
	}
	if last := set.At(set.Len() - 1); last.Value != "opening31" || set.Title != 1 {
		t.Errorf("the last word is %+v, and the title has %d", last, set.Title)
	}
	if words := set.Vocabulary; !words.Has(Hash("migrain")) || !words.Has(Hash("opening31")) || words.Has(Hash("aura")) {
		t.Error("the vocabulary does not have exactly the text's stems")
	}
}

func TestMetadataComesFirstAndEachFeatureOnce(t *testing.T) {
	got := names(domain.Alert{
		ID: "a1", Source: "s1", URL: "https://Example.org/x", Authors: []string{"Ada"}, Tags: []string{"Go", "go"},
		Title: "Builds failed", Summary: "The build is slow",
		Attributes: map[string]domain.Value{"Members": domain.List("Bo", "Cy"), "paged": domain.Flag(true)},
	})
	want := "source:s1 alert:a1 host:example.org link:" + domain.HashID(16, "https://Example.org/x") + " author:ada tag:go" +
		" attribute.members:bo length.members:2 attribute.paged:true attribute.members:cy word:build word:fail word:slow"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLongWordsAreStemmedButNotRemembered(t *testing.T) {
	long := strings.Repeat("ab", 500)
	if got := stemmed(long + "ing").Stem; got != long {
		t.Errorf("got %q", got)
	}
	for i := range termCache {
		if known := termCache[i].Load(); known != nil && len(known.Word) > 64 {
			t.Errorf("a word of %d bytes is kept", len(known.Word))
		}
	}
}

func TestWordsInAnyScript(t *testing.T) {
	for title, want := range map[string]string{
		"The Running of runs":    "run",
		"CAFÉ cafe Straße":       "cafe strasse",
		"Новая книга и книги":    "нов книг",
		"ΟΔΟΣ οδός":              "οδοσ",
		"数据库升级":                  "数据 据库 库升 升级",
		"Go 语言":                  "go 语言",
		"猫":                      "猫",
		"サーバー障害":                 "サーバー 障害",
		"서버 장애":                  "서버 장애",
		"ฝนตก":                   "ฝน นต ตก",
		"كِتَاب كتاب":            "كتاب",
		"नई किताब":               "नई किताब",
		"🎉 … !!!":                "",
		"CVE-2026-1234 in v1.26": "cve 2026 1234 v1.26",
	} {
		if got := strings.ReplaceAll(names(domain.Alert{Title: title}), "word:", ""); got != want {
			t.Errorf("%s: got %q, want %q", title, got, want)
		}
	}
}

func TestAnyAlertFitsOneTransaction(t *testing.T) {
	var many, numbers []string
	for i := range 600 {
		many, numbers = append(many, fmt.Sprint(strings.Repeat("長", 200), i)), append(numbers, fmt.Sprint(i))
	}
	alert := domain.Alert{
		Title: "Outage", Summary: strings.Join(numbers, " "), Authors: many, Tags: many,
		Attributes: map[string]domain.Value{many[0]: domain.List(many...), "z": domain.Text("kept")},
	}
	set := Of(alert)
	if len(set.Features) > Max || len(set.SummaryTerms) != len(numbers) {
		t.Errorf("%d features, and %d terms of the summary", len(set.Features), len(set.SummaryTerms))
	}
	for _, f := range set.Features {
		if len(f.Name) > maxNameBytes || len(f.Label()) > 51 || !utf8.ValidString(f.Name+f.Label()) {
			t.Errorf("name %q, label %q", f.Name, f.Label())
		}
	}
	if all := names(alert); !strings.Contains(all, "word:outag") || !strings.Contains(all, "attribute.z:kept") {
		t.Error("long lists crowded out the title or another attribute")
	}
}

func TestNameAsAUserTypesIt(t *testing.T) {
	for typed, want := range map[string]string{"Author: Émile  Zola": "author:emile zola", "word:Running": "word:run"} {
		if got := Name(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range []struct {
		phrase, title string
		want          bool
	}{
		{"postgres index", "Postgres indexes rebuilt", true},
		{"index postgres", "Postgres indexes rebuilt", false},
		{"post", "Postgres indexes rebuilt", false},
		{"supply chain", "A supply-chain attack", true},
		{"", "Postgres", false},
		{"a much longer phrase", "Phrase", false},
		{"数据库", "数据库升级", true},
		{"库", "数据库升级", true},
		{"C++", "What is new in C++26?", true},
		{"c++", "Modern C/C++.", true},
		{"C++", "Vitamin C and colds", false},
		{"C++", "Records in C#", false},
		{"C", "Modern C++", false},
		{"C#", "Records in C#, explained", true},
		{".NET", "Porting to .NET 9", true},
		{".NET", "Net profit falls", false},
		{"ctrl", "Press Ctrl+C", true},
		{"IT", "Cuts to IT budgets", true},
		{"it", "Cuts to IT budgets", true},
		{"IT", "It is what it is", false},
		{"IT security", "Food security", false},
		{"US", "Tell us more", false},
	} {
		terms := Of(domain.Alert{Title: c.title}).TitleTerms
		if got := ParsePhrase(c.phrase).In(terms); got != c.want {
			t.Errorf("%q in %q: got %v", c.phrase, c.title, got)
		}
	}
}

func TestNovelty(t *testing.T) {
	sign := func(title string) domain.Signature { return Of(domain.Alert{Title: title}).Signature() }
	var recent domain.Recent
	recent.Add(domain.Trace{Signature: sign("Storm closes northern ports")}, nil)
	recent.Add(domain.Trace{Signature: sign("Bank raises interest rates")}, nil)
	repeat := Novelty(sign("Northern ports closed: storms"), recent)
	near := Novelty(sign("Storm closes northern roads"), recent)
	fresh := Novelty(sign("New comet seen"), recent)
	if repeat != 0 || near < 0.15 || near > 0.65 || fresh < 0.9 {
		t.Errorf("a repeat has %v, three shared words of five %v, and a fresh story %v", repeat, near, fresh)
	}
}

func TestContext(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	trace := func(ago time.Duration, source, resource, author string) domain.Trace {
		attributes := map[string]domain.Value{"resource": domain.Text(resource)}
		return TraceOf(domain.Alert{Source: source, Authors: []string{author}, Attributes: attributes}, now.Add(-ago))
	}
	var recent domain.Recent
	recent.Add(trace(30*time.Minute, "ci", "build", "Ada"), []string{"me"})
	recent.Add(trace(20*time.Second, "wiki", "page", "Bo"), []string{"me", "you"})
	recent.Add(trace(10*time.Second, "ci", "deploy", "ada"), []string{"me"})
	recent.Add(trace(time.Second, "ci", "build", "Ada"), []string{"you"})
	this := trace(0, "ci", "build", "Ada")
	if got, want := ContextOf(this, "me", recent), (domain.Context{2, 2, 0, 2, 1, 1, 1, 1}); got != want {
		t.Errorf("got %v, want %v for %v", got, want, ContextNames)
	}

	for range domain.RecentAlerts {
		recent.Add(this, nil)
	}
	if len(recent.Alerts) != domain.RecentAlerts || len(recent.Sent) != 0 {
		t.Errorf("%d alerts and %d users are remembered", len(recent.Alerts), len(recent.Sent))
	}
}

func TestOtherLanguagesKeepTheirEndings(t *testing.T) {
	for title, want := range map[string]bool{
		"Die Reise führt nach Süden": true,
		"Der Reis wird in diesem Jahr teurer, weil die Ernte in Asien nach dem langen Regen viel kleiner ist als sonst": true,
		"Sześć składników, na które musisz uważać":                                                                      true,
		"Postgres releases indexes":               false,
		"Beyoncé announces the dates of her tour": false,
		"Вышли новые версии":                      false,
	} {
		if got := Of(domain.Alert{Title: title}).OtherLanguage; got != want {
			t.Errorf("%q: another language is %v", title, got)
		}
	}
	journey := Of(domain.Alert{Title: "Die Reise führt zu Kubernetes"})
	if ParsePhrase("Reis").In(journey.TitleTerms) {
		t.Error("rice matches a journey")
	}
	if !ParsePhrase("Reise").In(journey.TitleTerms) || !ParsePhrase("kubernetes").In(journey.TitleTerms) {
		t.Error("a word does not match itself")
	}
}

func TestBoilerplateHasNoFeatures(t *testing.T) {
	footer := domain.Boilerplate{Summary: []domain.TextRange{{Start: 5, End: 13}}}
	set := Of(domain.Alert{Summary: "Bees Comments", Boilerplate: footer})
	if len(set.Features) != 1 || set.Features[0].Value != "bees" {
		t.Errorf("got %+v", set.Features)
	}
}
