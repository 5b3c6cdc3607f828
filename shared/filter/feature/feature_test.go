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
	if got := stem(long + "ing"); got != long {
		t.Errorf("got %q", got)
	}
	for i := range stemmed {
		if known := stemmed[i].Load(); known != nil && len(known.word) > 64 {
			t.Errorf("a word of %d bytes is kept", len(known.word))
		}
	}
}

func TestWordsInAnyScript(t *testing.T) {
	for title, want := range map[string]string{
		"The Running of runs":    "run",
		"CAFÉ cafe Straße":       "cafe strass",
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
	if len(set.Features) != Max {
		t.Errorf("%d features, want %d", len(set.Features), Max)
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

func TestMentions(t *testing.T) {
	set := Of(domain.Alert{Title: "Postgres indexes rebuilt", Summary: strings.Repeat("数据库升级 ", 3)})
	for phrase, want := range map[string]bool{"postgres index": true, "index postgres": false, "post": false, "数据库": true, "库": true, "": false} {
		if set.Mentions(phrase) != want {
			t.Errorf("%q: want %v", phrase, want)
		}
	}
}

func TestNovelty(t *testing.T) {
	sign := func(title string) domain.Signature { return Of(domain.Alert{Title: title}).Signature() }
	recent := []domain.Signature{sign("Storm closes northern ports"), sign("Bank raises interest rates")}
	repeat, near, fresh := Novelty(sign("Northern ports closed: storms"), recent), Novelty(sign("Storm closes northern roads"), recent), Novelty(sign("New comet seen"), recent)
	if repeat != 0 || near < 0.15 || near > 0.65 || fresh < 0.9 {
		t.Errorf("a repeat has %v, three shared words of five %v, and a fresh story %v", repeat, near, fresh)
	}
}

func TestContext(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	alert := func(source, resource, author string) domain.Alert {
		return domain.Alert{Source: source, Authors: []string{author}, Attributes: map[string]domain.Value{"resource": domain.Text(resource)}}
	}
	sent := func(ago time.Duration, verdict domain.Verdict, a domain.Alert) domain.Decision {
		return domain.Decision{Alert: domain.AlertID(now.Add(-ago), 0, ""), Source: a.Source, Verdict: verdict, Trace: TraceOf(a)}
	}
	this := alert("ci", "build", "Ada")
	history := []domain.Decision{
		sent(time.Second, domain.Hold, this), // never seen by the user
		sent(10*time.Second, domain.Deliver, alert("ci", "deploy", "ada")),
		sent(20*time.Second, domain.Deliver, alert("wiki", "page", "Bo")),
		sent(30*time.Minute, domain.Deliver, this),
	}
	if got, want := ContextOf(this, TraceOf(this), history, now), (domain.Context{2, 2, 0, 2, 1, 1, 1, 1}); got != want {
		t.Errorf("got %v, want %v for %v", got, want, ContextNames)
	}
}
