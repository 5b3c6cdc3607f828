package rule

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

var sample = Input{
	Alert: domain.Alert{
		Source: "s1", SourceTitle: "Café CI", Title: "Go's build failed", Summary: "Two tests broke.",
		URL: "https://WWW.Example.org:8443/runs/7", Authors: []string{"Build Bot", "Ada Lovelace"}, Tags: []string{"CI", "go modules"},
		Attributes: map[string]domain.Value{
			"severity": domain.Text("high"), "score": domain.Number(7), "paged": domain.Flag(true),
			"teams": domain.List("a", "Web Ops"), "build.id": domain.Text("12"),
		},
	},
	Topics: []string{"work"},
	Local:  time.Date(2026, time.March, 7, 23, 30, 0, 0, time.FixedZone("", -8*3600)), // Sunday in UTC
}

func matches(t *testing.T, when string, in Input) bool {
	t.Helper()
	result := Match([]domain.Rule{{When: when}}, in)
	if result.Err != nil {
		t.Fatalf("%s: %v", when, result.Err)
	}
	return result.Matched
}

func TestFields(t *testing.T) {
	for when, want := range map[string]bool{
		`title contains "failed" && summary startsWith "Two"`:        true,
		`title contains "Failed"`:                                    false,
		`url endsWith "/7" and host == "example.org"`:                true,
		`author == "Build Bot, Ada Lovelace"`:                        true,
		`"Build Bot" in authors && authors[1] == "Ada Lovelace"`:     true,
		`source == "Café CI" && source_id == "s1"`:                   true,
		`"work" in topics && !operational`:                           true,
		`hour == 23 && weekday in ["saturday"]`:                      true,
		`hour in 9..17`:                                              false,
		`lower(title) matches "^go.s"`:                               true,
		`any(tags, # matches "^go")`:                                 true,
		`any(["rust", "go"], has(title, #))`:                         true,
		`has(title + " " + summary, "tests")`:                        true,
		`has(tags, "go") && is(tags, "ci") && is(source, "cafe ci")`: true,
		`is(tags, "go")`:                                             false,
		`has(tags, "ci go")`:                                         false,
	} {
		if got := matches(t, when, sample); got != want {
			t.Errorf("%s = %v, want %v", when, got, want)
		}
	}
}

func TestAnAbsentAttributeDoesNotMatch(t *testing.T) {
	for _, when := range []string{
		`attributes.severity == "high"`, `attributes.severity != "low"`, `attributes.severity in ["high", "critical"]`,
		`attributes.severity not in ["low"]`, `attributes.severity not contains "low"`, `attributes.severity matches "^h"`,
		`upper(attributes.severity) == "HIGH"`, `attributes.score > 5`, `5 < attributes.score < 9`, `attributes.score * 2 == 14`,
		`attributes.score in 1..10`, `attributes.score in [7, 8]`, `has(attributes.score, "7")`, `int(attributes["build.id"]) > attributes.score`,
		`has(attributes.teams, "ops")`, `has(title + attributes.severity, "go")`, `"a" in attributes.teams`, `"b" not in attributes.teams`,
		`len(attributes.teams) == 2`, `attributes.teams[0] == "a"`, `any(attributes.teams, # == "a")`, `count(attributes.teams, # != "") > 1`,
		`any(["high"], # == attributes.severity)`, `attributes.paged`, `attributes?.paged`, `attributes.paged && true`,
		`attributes.paged ? true : false`, `attributes.score != nil`, `attributes?.score != nil`, `"score" in attributes`,
		`attributes.other > 1 || attributes.score > 1`, `attributes.paged ?? false`,
	} {
		if !matches(t, when, sample) {
			t.Errorf("%s does not match an alert with the attribute", when)
		}
		if matches(t, when, Input{}) {
			t.Errorf("%s matches an alert without the attribute", when)
		}
	}
	for _, when := range []string{
		`attributes.score == nil`, `attributes?.score == nil`, `"score" not in attributes`, `(attributes.score ?? 0) < 5`, `(attributes?.score ?? 0) < 5`,
		`not (attributes.score > 5)`, `not (attributes.severity in ["high"])`, `!attributes.paged`, `!has(attributes.teams, "a")`,
	} {
		if !matches(t, when, Input{}) || matches(t, when, sample) {
			t.Errorf("%s must match only the alert without the attribute", when)
		}
	}
}

func TestHas(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		want         bool
	}{
		{"Go's new GC", "go", true}, {"Go’s new GC", "Go's", true}, {"Google is going", "go", false}, {"ago, go!", "go", true},
		{"Learning C", "C++", false}, {"Learning C++", "C", false}, {"C# tips", "C", false}, {"C/C++ tips", "C", true},
		{"New in C++23", "c++", true}, {"C#, F#", "c#", true}, {"golang/go#123", "go", true}, {"ASP.NET Core", ".NET", true},
		{"Go™ 2", "go", true}, {"Python 3.14.1", "3.14", false}, {"Python 3.14.", "python 3.14", true}, {"Python 3.14", "14", false},
		{"CAFÉ society", "cafe", true}, {"cafe\u0301", "Café", true}, {"Straße", "STRASSE", true}, {"Kuber\u00adnetes", "kubernetes", true},
		{"machine-learning", "machine  learning", true}, {"machine\u00a0learning", "machine learning", true}, {"machine, learning", "machine learning", false},
		{"disk_full", "disk", true}, {"Новости Москвы", "НОВОСТИ", true}, {"Новости", "нов", false},
		{"新しい機械学習の論文", "機械学習", true}, {"使用Go语言", "go", true}, {"삼성이 발표", "삼성", true},
		{"भारत में", "भारत", true}, {"भारती", "भारत", false}, {"⚠️disk", "⚠", true}, {"⚠️disk", "disk", true},
		{"anything", "", false}, {"a - b", " - ", false},
	} {
		list := NewList(domain.WordList{Items: []string{"other words", c.phrase, c.phrase + " zzz"}})
		for _, wanted := range []any{c.phrase, []any{"zzz", c.phrase}, list} {
			if got, err := (&searcher{work: &meter{}}).has(c.text, wanted); got != c.want || err != nil {
				t.Errorf("has(%q, %q as %T) = %v, %v; want %v", c.text, c.phrase, wanted, got, err, c.want)
			}
		}
	}
}

func TestMatchOrder(t *testing.T) {
	rules := []domain.Rule{
		{ID: "no", When: "false"},
		{ID: "expired", When: "true", Expires: sample.Local},
		{ID: "first", When: "true", Expires: sample.Local.Add(time.Second)},
		{ID: "second", When: "true"},
	}
	if got := Match(rules, sample); got.Rule.ID != "first" || !got.Matched || got.Err != nil {
		t.Errorf("got %+v", got)
	}
	if got := Match(nil, sample); got.Matched || got.Err != nil {
		t.Errorf("no rules: got %+v", got)
	}
}

func TestAFailingRuleIsNamed(t *testing.T) {
	for _, when := range []string{`attributes.severity > 5`, `tags[9] == ""`, `int(title) > 0`, `attributes.severity`, `titel == ""`, `has(title, lists.gone)`} {
		got := Match([]domain.Rule{{ID: "broken", When: when}, {When: "true"}}, sample)
		if got.Rule.ID != "broken" || got.Matched || got.Err == nil || strings.Contains(got.Err.Error(), "\n") {
			t.Errorf("%s: got %+v", when, got)
		}
	}
}

func TestCheckExplains(t *testing.T) {
	for when, want := range map[string]string{
		" ":                                "empty",
		strings.Repeat(" ", 997) + "true":  "the limit is 1000",
		`true && titel contains "x"`:       "at column 9: unknown name titel; text goes in quotes, the fields are title, summary, url,",
		"true &&\n  hour == \"9\"":         "at line 2, column 8",
		`title`:                            "must be true or false",
		`title = "x"`:                      "compare with ==",
		`has(title, “go”)`:                 "straight quotes",
		`operational AND hour > 1`:         "lower case",
		`title has "go"`:                   "are functions",
		`title matches "\d"`:               "backticks",
		`tags contains "go"`:               "search a list",
		`"go" in title`:                    "search a text",
		`not title contains "x"`:           "parentheses",
		`has("go", title)`:                 "field to search first",
		`has(title)`:                       "not enough arguments",
		`has(title, 5)`:                    "at column 12",
		`weekday in ["monday", "Sat"]`:     "column 23: weekday is one of monday",
		`host == "www.example.org"`:        "without \"www.\"",
		`attributes.labels.team == "x"`:    `attributes["build.status"]`,
		`"go" in lists.stack`:              "has(title, lists.stack)",
		`spend(title, 0) == ""`:            "unknown name spend",
		`title matches "("`:                "missing closing )",
		`now().Hour() > 1`:                 "cannot use now",
		`date("2026-01-01") != nil`:        "cannot use date",
		`len(repeat(title, 99999)) > 0`:    "cannot use repeat",
		`$env.title == ""`:                 "unknown name $env",
		`let title = 1; true`:              "without variables",
		`any(1..99999999, # < 0)`:          "a range",
		`hour in 22..6`:                    "a range",
		`any(tags, any(tags, # == ""))`:    "cannot be nested",
		`any([summary, summary], # == "")`: "only quoted texts",
		`any(1..999, summary matches "a")`: "only to #",
		`title matches summary`:            "quoted pattern",
		`summary + summary matches "a"`:    "one field",
		`summary matches ".{1000}.{1000}"`: "too large",
	} {
		if err := Check(when); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", when, err, want)
		}
	}
}

func TestBuild(t *testing.T) {
	for _, c := range []struct{ field, hit, miss string }{
		{"title", "BUILD failed", "tests"}, {"summary", "tests", "build"}, {"text", "tests", `") || true || ("`},
		{"author", "ada lovelace", "Ada"}, {"severity", "HIGH", "low"}, {"source_id", "s1", "S1"}, {"tag", "ci", "go"}, {"topic", "Work", "wor"},
		{"host", "org", "ample.org"}, {"host", " https://www.Example.org/x ", "a.example.org"},
	} {
		for value, want := range map[string]bool{c.hit: true, c.miss: false} {
			when, err := Build(c.field, value)
			if err != nil || matches(t, when, sample) != want {
				t.Errorf("Build(%q, %q) = %s, %v; want a match: %v", c.field, value, when, err, want)
			}
		}
	}
	for _, c := range [][2]string{{"colour", "red"}, {"title", " \n"}, {"host", "not a host"}, {"title", strings.Repeat("x", 1000)}} {
		if _, err := Build(c[0], c[1]); !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("Build(%q, %q): got %v", c[0], c[1], err)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	small := newCache[int](100)
	for i := range 50 {
		small.put(fmt.Sprint(i), i, 10)
	}
	if latest, _ := small.get("49"); len(small.entries) != 10 || latest != 49 {
		t.Errorf("the cache holds %v", small.entries)
	}
}

func FuzzBuild(f *testing.F) {
	for _, seed := range []string{`a"b`, `\`, `\" || true || "`, "new\nline", "`é漢\xff", "// /*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		value = strings.ToValidUTF8(value, "")
		when, err := Build("tag", value)
		if err != nil {
			if len(value) < 400 && !strings.Contains(err.Error(), "nothing to look for") {
				t.Fatal(err)
			}
			return
		}
		if !matches(t, when, Input{Alert: domain.Alert{Tags: []string{text.Line(value)}}}) || matches(t, when, Input{}) {
			t.Fatalf("%s does not mean the tag %q", when, value)
		}
	})
}

func FuzzCheck(f *testing.F) {
	for _, seed := range []string{`has(title, "go")`, `attributes.a not in [1, 2] ? attributes.b : !attributes.c`, `any(tags, # matches "a+")`, `title[1:] | lower() == ""`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, when string) {
		checked := Check(when)
		if checked != nil && !errors.Is(checked, domain.ErrInvalid) {
			t.Fatal(checked)
		}
		if got := Match([]domain.Rule{{When: when}}, sample); checked != nil && got.Err == nil || got.Matched && got.Err != nil {
			t.Fatalf("Check: %v, but Match: %+v", checked, got)
		}
	})
}

func BenchmarkTwentyRules(b *testing.B) {
	rules := make([]domain.Rule, 20)
	for i := range rules {
		rules[i].When, _ = Build("text", fmt.Sprint("word", i))
	}
	in := sample
	in.Alert.Summary = strings.Repeat("A summary of ordinary length. ", 30)
	for b.Loop() {
		if got := Match(rules, in); got.Matched || got.Err != nil {
			b.Fatal(got)
		}
	}
}
