package web_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestTheHistoryShowsAStoryOnceAndCanPartIt(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	chat := hosttest.AddOutlet(u, domain.Slack)
	hosttest.Tell(u, "Courier", hosttest.FirstTelling)
	second := hosttest.Tell(u, "Herald", hosttest.SecondTelling)
	c := signIn(u)
	rowsOf := func(p page) int { return len(elements(p.root, "h2")) }

	history := c.get("/").shows(hosttest.FirstTelling, "1 other telling: Herald", hosttest.SecondTelling, "Waiting")
	equal(t, "rows", rowsOf(history), 1)
	equal(t, "rows of a search", rowsOf(c.get("/?q=tarvo")), 2)
	c.get("/alerts/"+second.ID).shows("Other tellings", hosttest.FirstTelling, "first to tell it", "Another feed told this story first")

	equal(t, "rows once parted", rowsOf(history.press("Not the same story").shows("on its own").lacks("other telling")), 2)
	history.press("Not the same story") // in a tab that was left open
	a.Advance(time.Minute)
	hosttest.ExpectSaid(t, chat.Messages(2)[1].Body, hosttest.SecondTelling)
}

func TestAStoryIsShownOnceAcrossPages(t *testing.T) {
	u := hosttest.New(t).User("ada")
	hosttest.Tell(u, "Courier", hosttest.FirstTelling)
	var between []wire.PushedAlert
	for n := range 60 {
		between = append(between, wire.PushedAlert{Title: fmt.Sprint("Build ", n)})
	}
	u.Inbox("builds").Push(between...)
	hosttest.Tell(u, "Herald", hosttest.SecondTelling)
	signIn(u).get("/").lacks("Tarvo").follow("Older alerts").shows(hosttest.FirstTelling, hosttest.SecondTelling)
}

func TestAGuestLearnsOfNoPrivateTelling(t *testing.T) {
	a := hosttest.New(t)
	ada, ops, _ := channelWithAlert(a)
	ada.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{Open: new(true)})
	guest, root := signIn(a.User("Bob")), "/as/"+ops.ID+"/"

	first := hosttest.Tell(ops, "Private wire", hosttest.FirstTelling)
	second := hosttest.Tell(ops, "Herald", hosttest.SecondTelling)
	hosttest.Tell(ops, "Courier", "Harbour bridge closes for urgent repairs")
	last := hosttest.Tell(ops, "Private tips", "Urgent repairs close harbour bridge")
	if second.Story != first.ID || last.Story == "" {
		t.Fatalf("got %+v and %+v", second, last)
	}
	hosttest.Tell(ops, "Gazette", "Urgent repairs shut the old harbour bridge")
	for _, path := range []string{"", "?q=volcano"} {
		guest.get(root + path).is(http.StatusOK).lacks("forcing").lacks("repairs close").lacks("Private").lacks("Not the same story")
	}
	guest.get(root).shows(hosttest.SecondTelling, "1 other telling: Gazette")
	guest.post(root+"alerts/"+second.ID+"/unfold", nil).is(http.StatusForbidden)
	crawl(guest)
}

func TestFoldingIsTurnedOffOnThePages(t *testing.T) {
	u := hosttest.New(t).User("ada")
	hosttest.Tell(u, "Courier", hosttest.FirstTelling)
	c := signIn(u)
	sub := hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")[0]
	c.get("/sources/"+sub.ID).press("Save", "every_telling", "on")
	equal(t, "the feed's switch", hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")[0].EveryTelling, true)
	c.get("/settings").press("Save", "every_telling", "on")
	equal(t, "the story", hosttest.Tell(u, "Herald", hosttest.SecondTelling).Story, "")
}
