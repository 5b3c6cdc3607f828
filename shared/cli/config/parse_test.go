package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"feedme/shared/wire"
)

const sample = `feeds:
  - url: https://example.org/feed
    title: Café
    topics: [go, rust]
    timing: daily
    edits: true
    interval_minutes: 30
`

func TestAFileReadsTheSameHoweverItWasSavedOrTyped(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	want := Feed{URL: "https://example.org/feed", Following: Following{Title: "Café", Topics: []string{"go", "rust"}, Timing: "daily", Edits: true}, Interval: new(30)}
	for name, content := range map[string]string{
		"plain":      sample,
		"Windows":    "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"PowerShell": utf16,
		"markers":    "---\n" + sample + "---\n",
		"loose":      strings.NewReplacer("[go, rust]", "go, rust", "daily", "Daily", "true", "Yes", "30", `"030"`).Replace(sample),
		"merged":     strings.Replace(sample, "timing: daily", "<<: {timing: daily, title: other}", 1),
	} {
		file, err := Parse([]byte(content))
		if err != nil || len(file.Feeds) != 1 || file.Rules != nil {
			t.Fatalf("%s: got %+v, %v", name, file, err)
		}
		if file.Feeds[0].Lines = nil; !reflect.DeepEqual(file.Feeds[0], want) {
			t.Errorf("%s: got %+v", name, file.Feeds[0])
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const hold = "rules:\n  - action: hold\n    when: "
	for content, want := range map[string]string{
		"# nothing\n":                                                   "line 1: the file is empty",
		sample + "    topic: go":                                        `line 8: the feed cannot have "topic"; its fields are url,`,
		sample + "    title: again":                                     `line 8: mapping key "title" already defined`,
		sample + "    mode: loud":                                       "line 8: mode must be one of auto, filtered",
		sample + "    private: maybe":                                   "line 8: private must be true or false",
		sample + "   mode: shadow\nrules: []\n":                         "line 8: did not find expected",
		sample + "\tmode: shadow":                                       "line 8: YAML is indented with spaces",
		sample + "    mode: caf\xe9":                                    "line 8: this is not UTF-8",
		sample + "---\nrules: []":                                       "line 9: a second document",
		"```yaml\n" + sample + "```":                                    "line 1: this is a Markdown fence",
		"feeds:\n  - url:\u00a0a.org\n    title: x":                     "line 2: this line has a no-break space",
		"feeds:\n  url: a.org":                                          "line 2: feeds must be a list",
		"feeds:\n  - interval_minutes: 1.5":                             "line 2: interval_minutes must be a whole number",
		"feeds:\n  - password: two words\n  - a.org\n  - https://a.org": "line 4: this is the same feed as on line 3",
		"feeds:\n  - {url: a.org, password: hunter2}":                   "line 2: password is a secret",
		"feeds:\n  - https://me:hunter2@a.org":                          "line 2: take the user and the password out",
		"feeds:\n  - url: a.org\n    to: phone":                         `line 3: there is no destination "phone"`,
		"destinations:\n  - name: a\n    url: https://ntfy.sh/hunter2":  "line 3: the url of a ntfy destination is a secret",
		"destinations:\n  - name: a\n    url: ${HOOK}":                  "line 3: HOOK is not set",
		hold + `! has(title, "x")`:                                      "line 3: YAML does not read a !",
		hold + `has(title, "bug #12")`:                                  "line 3: YAML reads the #",
		hold + `"go" in tags`:                                           "line 3: did not find expected key",
		hold + `title = "x"`:                                            "line 3: the rule has a mistake at column 7",
		"feeds:" + strings.Repeat("\n- a.org", 2001):                    "line 2002: feeds has more than the limit of 2000",
		"rules:\n  - when: operational":                                 "line 2: the rule needs an action",
	} {
		file, err := Parse([]byte(content))
		if err == nil {
			_, err = State{}.Plan(file, func(string) string { return "" }, false)
		}
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestAnAddressIsCutWhereASecretMayBegin(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.org/blog/why-we-moved-in-2025/feed.xml":                   "",
		"https://a.org/feeds/videos.xml?channel_id=UCx9bVa_03lCcZvLF1aaP2pQ": "",
		"https://a.org/rss?q=go&key=abc":                                     "https://a.org/rss?",
		"https://a.org/starred/9f86d081884c7d659a2feaa0.xml":                 "https://a.org/starred/",
		"https://a.org/u/123e4567-e89b-12d3-a456-426614174000/rss":           "https://a.org/u/",
		"https://a.org/rss?q=${HOME}":                                        "https://a.org/rss?",
	} {
		if want == "" {
			want = address
		} else {
			want += feedVariable(address, "")
		}
		if got := publicAddress(wire.Subscription{URL: address}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := publicAddress(wire.Subscription{URL: "https://a.org/u/ada/x", Private: true}); !strings.HasPrefix(got, "https://a.org/${FEEDME_FEED_A_ORG_") {
		t.Errorf("a private feed's address is %s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("rules:\n  - &a {when: ! x, action: hold, to: a}\n  - *a\ninboxes: [a]\n")
	f.Fuzz(func(t *testing.T, content string) {
		file, err := Parse([]byte(content))
		if err == nil {
			_, err = State{}.Plan(file, func(string) string { return "x" }, true)
		}
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line in %q", err)
		}
	})
}
