package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

const sample = `feeds:
  - url: https://example.org/feed
    title: Café
    topics: [go, 1.10]
    timing: daily
    edits: true
    interval_minutes: 30
`

func TestAFileReadsTheSameHoweverItWasSavedOrTyped(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	want := wire.Config{Feeds: []wire.NewSubscription{{
		URL: "https://example.org/feed",
		SubscriptionChange: wire.SubscriptionChange{
			Title: new("Café"), Topics: &[]string{"go", "1.10"}, Timing: new(domain.Daily), Edits: new(true), Interval: new(30),
		},
	}}}
	for name, content := range map[string]string{
		"plain":      sample,
		"Windows":    "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"PowerShell": utf16,
		"markers":    "---\n" + sample + "---\n",
		"loose":      strings.NewReplacer("[go, 1.10]", "go, 1.10", "daily", "Daily", "true", "Yes").Replace(sample) + "  -\n",
		"merged":     strings.Replace(sample, "timing: daily", "<<: {timing: daily, title: other}", 1),
	} {
		file, err := Read([]byte(content))
		if err != nil || !reflect.DeepEqual(file.Config, want) {
			t.Errorf("%s: got %+v, %v", name, file.Config, err)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const hold = "rules:\n  - action: hold\n    when: "
	for content, want := range map[string]string{
		"# nothing\n":                                   "line 1: the file is empty",
		"Some words":                                    "line 1: this must be a set of fields",
		sample + "    topic: go":                        `line 8: there is no field "topic"`,
		sample + "    muted_until: 2030-01-01":          `line 8: there is no field "muted_until"`,
		"---\n---\nsettings:\n  digest: {att: '09:00'}": `line 4: there is no field "att"`,
		sample + "    title: again":                     `line 8: mapping key "title" already defined`,
		sample + "    private: maybe":                   "line 8: this must be true or false",
		sample + "    headers: hunter2":                 "line 8: this must be a set of fields",
		sample + "   mode: shadow\nrules: []\n":         "line 8: did not find expected",
		sample + "\tmode: shadow":                       "line 8: YAML is indented with spaces",
		sample + "    mode: caf\xe9":                    "line 8: this is not UTF-8",
		sample + "---\nrules: []":                       "line 9: a second document",
		"```yaml\n" + sample + "```":                    "line 1: this is a Markdown fence",
		"feeds:\n  - url:\u00a0a.org\n    title: x":     "line 2: this line has a no-break space",
		"feeds:\n  url: a.org":                          "line 2: this must be a list",
		"feeds:\n  - interval_minutes: 1.5":             "line 2: this must be a whole number",
		"feeds:\n  - interval_minutes: 030":             "line 2: this must be a whole number",
		"settings:\n  miss_budget: 5%":                  "line 2: this must be a number, such as 0.05",
		"settings:\n  miss_budget: .nan":                "line 2: this must be a number, such as 0.05",
		hold + `! has(title, "x")`:                      "line 3: YAML does not read a !",
		hold + `has(title, "bug #12")`:                  "line 3: YAML reads the #",
		hold + `"go" in tags`:                           "line 3: did not find expected key",
	} {
		_, err := Read([]byte(content))
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	awkward := []string{`! has(title, "a #1")`, "no", "007", "1.10", "null", "a: b", "- c", "[d]", "é\"'"}
	config := wire.Config{
		Settings:     &wire.SettingsChange{MissBudget: new(0.0), Quiet: &domain.QuietHours{From: "22:00", Until: "07:00"}},
		Destinations: []wire.NewDestination{},
		Feeds:        []wire.NewSubscription{{URL: "${A}", SubscriptionChange: wire.SubscriptionChange{Topics: &awkward}}},
		Inboxes:      []wire.InboxEntry{},
		Rules:        []wire.RuleChange{{When: &awkward[0]}},
		Lists:        map[string][]string{"to": awkward, "kind": {}},
	}
	var written bytes.Buffer
	if err := Write(&written, config); err != nil {
		t.Fatal(err)
	}
	file, err := Read(written.Bytes())
	if err != nil || !reflect.DeepEqual(file.Config, config) {
		t.Errorf("got %+v, %v from:\n%s", file.Config, err, &written)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add("rules:\n  - &a {when: ! x, action: hold, to: a}\n  - *a\ninboxes: [a]\n")
	f.Fuzz(func(t *testing.T, content string) {
		file, err := Read([]byte(content))
		if err == nil {
			_, err = json.Marshal(file.Config)
		}
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line in %q", err)
		}
	})
}
