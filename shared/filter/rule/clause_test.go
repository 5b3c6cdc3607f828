package rule

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestSentences(t *testing.T) {
	sources := map[string]string{"s1": "Café CI"}
	for when, want := range map[string]string{
		`has(title, "go")`:                                             "whose title has “go”",
		`has(title,'go') or has(summary, "go")`:                        "whose title or summary has “go”",
		`is(tags, ["a", "b"]) and source_id == "s1"`:                   "tagged “a” or “b” and from the source “Café CI”",
		`is(tags, "go") && attributes.cvss >= 7.5`:                     "tagged “go” and whose CVSS score is at least 7.5",
		`attributes.cvss > 9`:                                          "where attributes.cvss > 9",
		`attributes.stars >= 9`:                                        "where attributes.stars >= 9",
		`source_id == "gone"`:                                          "from a source that you no longer follow",
		`host == "a.org" || host endsWith ".a.org"`:                    "that link to the site “a.org”",
		`has(title, lists.run) || has(summary, lists.run)`:             "that mention something on the list “run”",
		`is(attributes.severity, "critical")`:                          "whose severity is “critical”",
		`has(title, "go") || has(summary, "rust")`:                     `where has(title, "go") || has(summary, "rust")`,
		`has(title, "go") && !has(title, "google")`:                    `where has(title, "go") && !has(title, "google")`,
		All(`has(title, "a") || has(summary, "a")`, `is(topics, "b")`): "whose title or summary has “a” and in the topic “b”",
	} {
		if got := Sentence(when, sources); got != want {
			t.Errorf("%s reads %q, want %q", when, got, want)
		}
	}
}

func TestWhatIsTypedIntoTheBuilder(t *testing.T) {
	for typed, want := range map[string][]string{
		"outage":                   {"outage"},
		"outage,  zero day ,":      {"outage", "zero day"},
		`"zero day"`:               {"zero day"},
		`“Lovelace, Ada”, Babbage`: {"Lovelace, Ada", "Babbage"},
		`nginx OR "C++"`:           {"nginx", "C++"},
		`"A*"`:                     {"A*"},
		"障害、停止":                    {"障害", "停止"},
	} {
		got, err := SplitTyped("title", typed)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", typed, got, err)
		}
		shown, _ := JoinTyped("title", got)
		if again, _ := SplitTyped("title", shown); !slices.Equal(again, want) {
			t.Errorf("%s is shown as %s, which reads as %q", typed, shown, again)
		}
	}
	for typed, hint := range map[string]string{"deploy*": "wildcard", "a AND b": "a condition of its own", `"a" "b"`: "commas"} {
		if _, err := SplitTyped("title", typed); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s: got %v", typed, err)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		wide, narrow string
		want         bool
	}{
		{`true`, `operational`, true},
		{`hour>9`, `hour > 9 && operational`, true},
		{`has(title, "Release")`, `has(title, "security release")`, true},
		{`has(title, ["a", "b"]) || has(summary, "a")`, `has(title, "b")`, true},
		{`has(tags, "go")`, `is(tags, "Go modules")`, true},
		{`has(title, lists.a)`, `has(title, lists.a)`, true},
		{`has(title, lists.a)`, `has(title, "a")`, false},
		{`is(tags, "go")`, `has(tags, "go")`, false},
		{`has(title, "release")`, `has(title, "releases")`, false},
		{`has(title, "a")`, `has(title, ["a", "b"])`, false},
		{`has(title, "a")`, `has(title, "a") || has(summary, "a")`, false},
		{`has(title, "a") && operational`, `has(title, "a")`, false},
		{`has(title, "a")`, `!has(title, "a")`, false},
	} {
		if got := ShapeOf(c.wide).Covers(ShapeOf(c.narrow)); got != c.want {
			t.Errorf("Covers(%s, %s) = %v", c.wide, c.narrow, got)
		}
	}
}

func TestAnExpressionBuildsAValue(t *testing.T) {
	variables := Variables(sample)
	variables["links"] = map[string]string{"up": "https://example.org/up"}
	expression, err := CompileExpression(
		`{"a": upper(title), "b": [links.up, attributes.absent], "c": attributes.absent > 1 ? 5 : 3}`, variables)
	if err != nil {
		t.Fatal(err)
	}
	value, err := expression.Run(variables)
	encoded, _ := json.Marshal(value)
	if want := `{"a":"GO'S BUILD FAILED","b":["https://example.org/up",null],"c":3}`; string(encoded) != want || err != nil {
		t.Errorf("got %s, %v", encoded, err)
	}
	if _, err := CompileExpression(`{"a": titel}`, variables); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("an unknown name gave %v", err)
	}
	huge, _ := CompileExpression("["+strings.Repeat("summary,", 400)+"]", variables)
	variables["summary"] = longAlert().Alert.Text
	if _, err := huge.Run(variables); !errors.Is(err, ErrRanOut) {
		t.Errorf("a value of 26 MB gave %v", err)
	}
}

func TestBracketsGoOnlyWhereAnAndNeedsThem(t *testing.T) {
	for when, want := range map[string]string{
		`resolved || operational`:            `(resolved || operational)`,
		`resolved && hour > 1 or hour < 9`:   `(resolved && hour > 1 or hour < 9)`,
		`resolved ? hour > 1 : operational`:  `(resolved ? hour > 1 : operational)`,
		`(resolved || operational)`:          `(resolved || operational)`,
		`!resolved and attributes.cvss >= 9`: `!resolved and attributes.cvss >= 9`,
		``:                                   ``,
	} {
		if got := Bracketed(when); got != want {
			t.Errorf("%s became %s, want %s", when, got, want)
		}
	}
}

func TestACVSSScoreIsOneNumber(t *testing.T) {
	for typed, want := range map[string]string{
		"9": "attributes.cvss >= 9", " 7,5 ": "attributes.cvss >= 7.5", "9.0": "attributes.cvss >= 9",
		"high": "", "11": "", "NaN": "", "7, 9": "", "9 || true": "",
	} {
		values, _ := SplitTyped(FieldCVSS, typed)
		if got, err := Build(FieldCVSS, values...); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}
