package web_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify/link"
	"feedme/shared/wire"
)

// delivered sends a new user one alert by webhook.
func delivered(a *hosttest.App, alert wire.PushedAlert) (hosttest.User, wire.Destination, link.Links) {
	u := a.User("ada")
	destination, hook := u.Destination(domain.Webhook)
	u.Inbox("News").Push(alert)
	return u, destination, hook.Delivered()[0].Links
}

var harbour = wire.PushedAlert{Title: "Harbour reopens", URL: "https://example.org/harbour"}

func TestLinkRatesOnlyOnPost(t *testing.T) {
	a := hosttest.New(t)
	u, _, links := delivered(a, harbour)
	c := newClient(a)
	for _, address := range []string{links.Up, links.Down, links.Open} {
		c.get(address).is(http.StatusOK).shows("Harbour reopens")
		c.send(http.MethodHead, address, "").is(http.StatusOK)
	}
	equal(t, "after GET and HEAD", u.Latest().Rating, domain.Withdrawn)

	c.send(http.MethodPost, links.Open, "").is(http.StatusNoContent)
	equal(t, "opening is an implicit like", u.Latest().Implicit, true)
	answer := c.send(http.MethodPost, links.Down, "", "Origin", "https://ntfy.example", "Sec-Fetch-Site", "cross-site").is(http.StatusOK)
	equal(t, "CORS", answer.header.Get("Access-Control-Allow-Origin"), "*")
	c.send(http.MethodPost, links.Open, "")
	equal(t, "after an empty POST, and opening", u.Latest().Rating, domain.Down)
	preflight := c.send(http.MethodOptions, links.Up, "").is(http.StatusNoContent)
	equal(t, "preflight", preflight.header.Get("Access-Control-Allow-Origin"), "*")
}

func TestLinkPageShowsResultAndUndo(t *testing.T) {
	a := hosttest.New(t)
	u, _, links := delivered(a, harbour)
	result := newClient(a).get(links.Up).press("Yes").shows("You’ll get more like this", "Harbour reopens")
	equal(t, "likes", u.Counts("").User.Up, 1)
	result.press("Less like this").shows("You’ll get less like this").press("Undo").shows("Your rating is undone")
	equal(t, "counts", u.Counts(""), wire.Counts{})
}

func TestLinkSubmitsItselfOnlyWhereAllowed(t *testing.T) {
	a := hosttest.New(t)
	u, destination, links := delivered(a, harbour)
	for _, oneTap := range []bool{false, true} {
		u.Do(http.MethodPatch, "/v1/destinations/"+destination.ID, wire.DestinationChange{OneTap: &oneTap})
		for _, address := range []string{links.Up, links.Down, links.Open} {
			equal(t, "one tap", strings.Contains(newClient(a).get(address).body, "data-one-tap"), oneTap)
		}
	}
	equal(t, "one tap on the result", strings.Contains(newClient(a).get(links.Up).press("Yes").body, "data-one-tap"), false)
}

func TestForgedAndRevokedLinksAreRefused(t *testing.T) {
	a := hosttest.New(t)
	u, destination, links := delivered(a, harbour)
	first := u.Latest().ID
	u.Inbox("Other").Push(wire.PushedAlert{Title: "Another"})
	c := newClient(a)
	for _, forged := range []string{strings.Replace(links.Up, first, u.Latest().ID, 1), links.Up + "x", "/r/a.b.c.d.e/up", "/r/..../up", "/r/x/up"} {
		c.send(http.MethodPost, forged, "").is(http.StatusNotFound)
	}
	c.get(strings.Replace(strings.TrimSuffix(links.Up, "/up"), "/r/", "/g/", 1)).is(http.StatusNotFound)
	signIn(u).get("/destinations/" + destination.ID).press("Replace the secret").shows("whsec_")
	c.send(http.MethodPost, links.Up, "").is(http.StatusNotFound).shows("damaged or was revoked")
	c.post(links.Up, nil).is(http.StatusNotFound).shows("no longer works")
	equal(t, "counts", u.Counts(""), wire.Counts{})
}

// rollUp floods a chat, and returns the link to the page of the roll-up.
func rollUp(u hosttest.User) string {
	_, chat := u.Destination(domain.Slack)
	var alerts []wire.PushedAlert
	for i := range 30 {
		alerts = append(alerts, wire.PushedAlert{Title: fmt.Sprint("Story number ", i)})
	}
	u.Inbox("Flood").Push(alerts...)
	u.App.Advance(2 * time.Minute)
	for _, request := range chat.Requests() {
		if address := regexp.MustCompile(`http://[\d.:]+/g/[\w.-]+`).FindString(request.Body); address != "" {
			return address
		}
	}
	u.App.T.Fatal("no message links to a roll-up's page")
	return ""
}

func TestRollUpPageHasThumbs(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	group := newClient(a).get(rollUp(u)).shows("Story number 29")
	equal(t, "counts before a press", u.Counts(""), wire.Counts{})
	group.press("Less like this").shows("You’ll get less like this")
	equal(t, "dislikes", u.Counts("").User.Down, 1)
}
