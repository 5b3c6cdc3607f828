package web_test

import (
	"testing"

	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// withBacklog returns a user who follows a feed of these entries.
func withBacklog(a *hosttest.App, titles ...string) hosttest.User {
	u := a.User("ada")
	u.Subscribe(wire.NewSubscription{URL: newFeed(a, "Papers", titles...).URL})
	a.Drain()
	return u
}

// asked is the title of the alert that the page asks about.
func (p page) asked() string {
	p.t.Helper()
	articles := elements(p.root, "article")
	if len(articles) != 1 {
		p.t.Fatalf("the page asks about %d alerts", len(articles))
	}
	return textOf(elements(articles[0], "h2")[0])
}

func TestTeachAsksAboutEachAlertOnce(t *testing.T) {
	for _, path := range []string{"/teach", "/start/rate"} {
		u := withBacklog(hosttest.New(t), "Sleep and memory", "Diet and mood", "Compilers for cats")
		first := signIn(u).get(path).shows("0 of 30 rated")
		second := first.follow("Skip this alert")
		third := second.press("Want this").shows("1 of 30 rated", "Wanted: "+second.asked())
		equal(t, "the path", third.url.Path, path)
		equal(t, "after a reload", third.reload().asked(), third.asked())
		equal(t, "distinct alerts", len(map[string]bool{first.asked(): true, second.asked(): true, third.asked(): true}), 3)

		again := third.press("Undo").shows("0 of 30 rated")
		equal(t, "after undoing", again.asked(), second.asked())
		end := again.press("Not this").press("Want this").shows("rated or skipped them all")
		equal(t, "the counts", u.Counts("").User, wire.Count{Up: 1, Down: 1})

		skipped := end.follow("See the skipped")
		equal(t, "the skipped one", skipped.asked(), first.asked())
		skipped.press("Not this").shows("Nothing is left to rate")
	}
}

func TestTeachWithNothingToAskOffersExamplesAndReturnsFromThem(t *testing.T) {
	c := signIn(hosttest.New(t).User("ada"))
	for _, path := range []string{"/teach", "/start/rate"} {
		empty := c.get(path + "?last=gone&again=gone&skip=").shows("Nothing to rate yet")
		added := empty.press("Add", "text", "attacks on "+path).shows("Added 1 example.")
		equal(t, "the page after adding", added.url.Path, path)
		refused := empty.press("Add", "text", "https://example.org/").shows("does not open links")
		equal(t, "the page after a refusal", refused.url.Path, path)
	}
}
