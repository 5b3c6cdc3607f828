package cli

import (
	"fmt"
	"strings"
	"testing"

	"feedme/shared/wire"
)

func TestTheServersMistakesAreNamedWithTheirLine(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	const hold = "rules:\n  - action: hold\n    when: "
	for content, want := range map[string]string{
		"feeds:\n  - url: a.org\n    mode: loud":                                                                `line 3: expected value to be one of "auto, filtered`,
		"feeds:\n  - b.org\n  - a.org\n  - https://a.org":                                                       "line 4: an earlier entry is for the same feed",
		"feeds:\n  - url: a.org\n    password: hunter2":                                                         "line 3: password is a secret",
		"feeds:\n  - https://me:hunter2@a.org":                                                                  "line 2: take the user and the password out",
		"feeds:\n  - url: a.org\n    to: phone":                                                                 `line 3: there is no destination "phone"`,
		"feeds:\n  - {url: a.org, interval_minutes: 9999}":                                                      "line 2: the minutes between polls",
		"inboxes:\n  - {name: a, interval_minutes: 5}":                                                          "line 2: an inbox is not polled",
		"destinations:\n  - name: a\n    url: https://ntfy.sh/hunter2":                                          "line 3: the url of a ntfy destination is a secret",
		"destinations:\n  - name: a\n    url: ${HOOK}":                                                          "line 3: HOOK is not set",
		"destinations:\n  - name: a\n    url: https://a.org\n    body: title\n    headers:\n      Key: hunter2": "line 6: the header Key is a secret",
		hold + `title = "x"`:                                                                                    "line 3: the rule has a mistake",
		hold + `has(title, lists.stack)`:                                                                        "line 3: the rule reads lists.stack",
		"rules:\n  - when: operational":                                                                         "line 2: the rule needs an action",
		"rules: []\nsettings:\n  time_zone: Mars":                                                               `line 2: "Mars" is not a time zone`,
		"lists:\n  ok: [a]\n  not a name: [b]":                                                                  "line 3: ",
		"rules: []\nfeeds:" + strings.Repeat("\n- a.org", 2001):                                                 "line 2: feeds has 2001 entries, and the limit is 2000",
	} {
		sh.pipe(content).exits(exitFailure, "apply -", "nothing was changed", want)
	}
}

const settingsRulesAndLists = `settings:
  miss_budget: 0.1
  quiet_hours: {from: "22:00", until: "7:00"}
  interests: {words: [go]}
destinations:
  - name: pager
    url: SITE/page
    body: '{"text": title}'
    headers: {X-Key: "${KEY}"}
  - {name: reader, kind: feed}
rules:
  - name: What we run
    when: has(title, lists.stack)
    action: deliver
    priority: critical
    to: pager
lists:
  stack: [nginx, NGINX, postgres]
feeds:
  - {url: SITE/a.xml, user_agent: Ours, warn_after_minutes: 60}
`

func TestTheFileHoldsSettingsRuleNamesAndLists(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	t.Setenv("KEY", "hunter2")
	file := strings.ReplaceAll(settingsRulesAndLists, "SITE", sh.site().URL)
	const check = "apply - --prune --dry-run --exit-code"
	sh.pipe(file).exits(exitFinding, check, "settings (interests, miss_budget, quiet_hours)", "+ list stack", "+ rule What we run")
	sh.pipe(file).ok("apply -", "Made 6 changes")
	sh.pipe(file).ok(check, "Nothing to change")

	exported := sh.ok("export config", "miss_budget: 0.1", "name: What we run", "priority: critical", "- postgres",
		"user_agent: Ours", "warn_after_minutes: 60", "X-Key: ${FEEDME_HEADER_PAGER_X_KEY}")
	if strings.Contains(exported, "hunter2") {
		t.Errorf("a secret is in:\n%s", exported)
	}
	sh.pipe(exported).ok(check, "Nothing to change")

	sh.ok("settings set --miss-budget 20%")
	edited := strings.NewReplacer("has(title", "has(summary", "    priority: critical\n", "", "postgres", "redis").Replace(file)
	sh.pipe(edited).ok("apply -", "settings (miss_budget)", "list stack (items)", "~ rule What we run (priority, when)", "Made 3")

	sh.pipe("lists: {}\n"+file[strings.Index(file, "rules:"):strings.Index(file, "lists:\n")]).exits(exitFailure, "apply - --prune", "no such list")
	sh.pipe("lists: {}\nrules: []").ok("apply - --prune", "- rule What we run - list stack")
}

func TestAnExportMovesToAnotherUser(t *testing.T) {
	sh := newShell(t)
	site := sh.site()
	sh.become("ada")
	address := site.URL + "/mine.xml?token=hunter2"
	sh.ok("feeds add " + address)
	exported := sh.ok("export config", "private: true")
	if strings.Contains(exported, "mine.xml") {
		t.Errorf("a private feed's address is in:\n%s", exported)
	}
	sh.become("grace")
	sh.pipe(exported).exits(exitFailure, "apply -", "is not set in the environment")
	t.Setenv(wire.Variable.FindStringSubmatch(exported[strings.Index(exported, "feeds:"):])[1], address)
	sh.pipe(exported).ok("apply -", "Made 1 change")
	sh.ok("feeds show mine", "Private yes")
}

func TestALongFileTakesSeveralRequests(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site()
	sh.ok("feeds add " + site.URL + "/old.xml")
	file := "feeds:\n  - " + site.URL + "/down\n"
	for i := range 60 {
		file += fmt.Sprintf("  - %s/%d.xml\n", site.URL, i)
	}
	sh.pipe(file).exits(exitFailure, "apply - --prune", "line 2: the feed cannot be read", "1 of 61 changes failed")
	sh.ok("feeds show old")
	sh.pipe("feeds: []").ok("apply - --prune", "Made 61 changes")
}

func TestTwoAddressesOfOneFeedPruneNothing(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site()
	sh.ok("feeds add " + site.URL + "/old.xml")
	file := fmt.Sprintf("feeds:\n- %[1]s\n- %[1]s/blog.xml", site.URL)
	sh.pipe(file).exits(exitFailure, "apply - --prune", "line 3: an earlier entry is for the same feed")
	sh.ok("feeds show old")
}
