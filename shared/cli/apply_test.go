package cli

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"feedme/shared/wire"
)

const wholeFile = `destinations:
  - {name: Phone, kind: ntfy, url: "${NTFY}", daily_cap: 0}
  - {name: hook, url: "SITE/hook", calm: true}
  - {name: desk, kind: desktop}
feeds:
  - SITE
  - url: SITE/a.xml?token=${FEED_TOKEN}
    title: "  My   feed "
    topics: go, Go, rust
    to: [phone, hook]
    interval_minutes: 30
  - url: SITE/b.xml
    username: ada
    password: ${PASSWORD}
inboxes:
  - {name: builds, mode: unfiltered}
rules:
  - {when: 'has(title, "ad")', action: hold}
  - {when: operational, action: deliver, to: phone}
`

func TestApplyThenExportThenApplyChangesNothing(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site()
	file := strings.ReplaceAll(wholeFile, "SITE", site.URL)
	sh.pipe(file).exits(1, "apply -", "nothing was changed", "line 2: NTFY is not set", "line 7: FEED_TOKEN is not set")
	secrets := map[string]string{"NTFY": site.URL + "/hunter2", "FEED_TOKEN": "hunter2", "PASSWORD": "hunter2"}
	for name, value := range secrets {
		t.Setenv(name, value)
	}
	said := sh.pipe(file).ok("apply - --dry-run", "9 changes to make")
	if len(site.Requests()) > 0 {
		t.Error("a dry run fetched a feed")
	}
	said += sh.pipe(file).ok("apply -", "Made 9 changes")
	if got := len(site.Requests()); got != 4 {
		t.Errorf("%d requests, want three feeds and a page, and no delivery", got)
	}
	sh.pipe(file).ok("apply - --prune", "Nothing to change")

	t.Setenv("NTFY", site.URL+"/hunter2b")
	t.Setenv("PASSWORD", "hunter2b")
	said += sh.pipe(strings.Replace(file, ", mode: unfiltered", "", 1)).ok("apply -", "destination Phone (url)", "feed b (credentials)", "inbox builds (mode)", "Made 3")

	exported := sh.ok("export config", "daily_cap: 0", "topics: [go, rust]", "to: [Phone, hook]")
	if strings.Contains(exported+said, "hunter2") {
		t.Errorf("a secret is in:\n%s%s", exported, said)
	}
	sh.pipe(exported).ok("apply - --prune", "Nothing to change")

	sh.become("grace") // who joined, and gets the whole address of a shared feed
	sh.ok("feeds join --all")
	sh.pipe(sh.ok("export config", "url: ")).ok("apply - --prune", "Nothing to change")
}

func TestApplyRemovesOnlyWhenAskedAndSafe(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site()
	sh.ok("feeds add " + site.URL + "/blog.xml " + site.URL + "/old.xml")
	sh.ok("rules add hold --tag mute --for 52w")
	sh.ok("destinations add --kind desktop")
	file := "rules: []\nfeeds:\n  - " + site.URL + "\n"

	sh.pipe(file+"  - "+site.URL+"/down").exits(1, "apply - --prune", "line 4: the feed cannot be read")
	sh.pipe(file).ok("apply -", "still in effect (--prune removes them): feed old")
	sh.pipe("feeds:\n").ok("apply - --prune", "Nothing to change")
	sh.pipe(file).ok("apply - --prune --dry-run", "- feed old 1 change")
	sh.pipe(file).ok("apply - --prune", "- feed old Made 1 change")
	if got := jsonOf[status](sh, "status"); got.Sources != 1 || got.Destinations != 1 || len(jsonOf[[]wire.Rule](sh, "rules")) != 1 {
		t.Errorf("left %+v", got)
	}
}

func TestApplyKeepsAFeedThatASiteInTheFileLeadsTo(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	site := sh.site()
	sh.ok("feeds add " + site.URL + "/blog.xml")
	sh.pipe("feeds: [" + site.URL + "]").ok("apply - --prune")
	sh.pipe("feeds: ["+site.URL+"]").ok("apply - --prune", "Nothing to change")
	sh.ok("feeds show blog")
}

func TestApplyPutsRulesInTheFilesOrder(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	random := rand.New(rand.NewPCG(1, 1))
	all := []string{"hour == 1", "hour == 2", "hour == 3", "hour == 4", "hour == 5", "hour == 6"}
	for round := range 12 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		want, command := all[:1+random.IntN(len(all))], []string{"apply -", "apply - --prune"}[round%2]
		file := "rules:\n- action: hold\n  when: " + strings.Join(want, "\n- action: hold\n  when: ")
		sh.pipe(file).ok(command)
		sh.pipe(file).ok(command, "Nothing to change")
		var got []string
		for _, r := range jsonOf[[]wire.Rule](sh, "rules") {
			if round%2 == 1 || slices.Contains(want, r.When) {
				got = append(got, r.When)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: got %q, want %q", round, got, want)
		}
	}
}
