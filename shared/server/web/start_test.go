package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestTheGuidesDigestOfTheBestTenIsOneMessageOfTen(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	hook, program := u.Destination(domain.Webhook)
	c := signIn(u)
	c.get("/start/destinations").lacks("How do you want")

	slack, chat := u.Destination(domain.Slack)
	next := c.get("/start/destinations").
		shows("One digest a day, with the best 10", "does not apply to “"+hook.Name+"”, which gets each alert at once").
		lacks("does not apply to “"+slack.Name+"”").
		press("Continue", "best", "10")
	equal(t, "the next step", next.url.Path, "/start/rate")
	equal(t, "the choice that is shown", fieldsOf(c.get("/start/destinations").root).Get("best"), "10")

	inbox := u.Inbox("Added later")
	for burst := range 3 {
		var alerts []wire.PushedAlert
		for i := range 15 {
			alerts = append(alerts, wire.PushedAlert{Title: fmt.Sprintf("Story %d-%d", burst, i)})
		}
		inbox.Push(alerts...)
		a.Advance(time.Hour)
	}
	equal(t, "the messages before the digest", len(chat.Accepted()), 0)
	equal(t, "the alerts that the program got", len(program.Delivered()), 45)
	c.get("/alerts/" + u.Latest().ID).shows("Waiting for the daily digest").lacks("daily cap")

	a.Advance(24 * time.Hour)
	equal(t, "the messages in a day", len(chat.Accepted()), 1)
	equal(t, "the alerts in it", strings.Count(chat.Accepted()[0].Body, "Story "), 10)

	u.Rule(`has(title, "outage")`, domain.Deliver)
	inbox.Push(wire.PushedAlert{Title: "An outage"})
	a.Advance(time.Minute)
	equal(t, "the messages after an urgent alert", len(chat.Accepted()), 2)

	c.get("/start/destinations").press("Continue", "best", "0")
	inbox.Push(wire.PushedAlert{Title: "Plain news"})
	a.Advance(time.Minute)
	equal(t, "the messages once alerts come as they arrive", len(chat.Accepted()), 3)
}

func TestThePagesSayWhatIgnoresQuietHours(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	u.Destination(domain.Slack)
	c := signIn(u)
	c.get("/settings").lacks("ignores quiet hours")
	added := c.get("/destinations").shows("even in quiet hours").
		press("Add and send", "address", a.Receiver().URL, "name", "Hook").shows("even in quiet hours")
	c.get("/settings").shows("Hook ignores quiet hours")
	added.press("Save", "calm", "on")
	c.get("/settings").lacks("ignores quiet hours")
}

func TestEveryFieldForANewAddressWarnsOfTheThumbs(t *testing.T) {
	a := hosttest.New(t)
	u, hook := livedIn(a, 1)
	pause(u, hook)
	page := signIn(u).get("/").follow("Fix it")
	equal(t, "the fields", len(fieldsOf(page.root)["address"]), 2)
	equal(t, "the warnings", strings.Count(textOf(page.root), "thumbs in earlier messages stop working"), 2)
}
