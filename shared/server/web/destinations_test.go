package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestSavingADestinationChangesOnlyWhatTheUserChanged(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	stale := signIn(r.User).get("/destinations/" + r.Outlet.ID)
	r.Outlet.Change(wire.DestinationChange{DailyCap: new(7), TrackOpens: new(true)})

	refused := stale.press("Save", "name", "Team", "mention", "ada").shows("ID of a member")
	refused.press("Save", "mention", "@here").shows("Saved.")
	saved := hosttest.Call[wire.Destination](r.Caller, http.MethodGet, r.Outlet.Path(""), nil)
	equal(t, "the name", saved.Name, "Team")
	equal(t, "the mention", saved.Mention, "@here")
	equal(t, "the daily cap", saved.DailyCap, 7)
	equal(t, "track opens", saved.TrackOpens, true)
	equal(t, "the messages sent", len(r.Outlet.Requests()), 0)
}

func TestAFailedTestOffersANewAddress(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	shown := signIn(r.User).get("/destinations/" + r.Outlet.ID).shows("Nothing sent yet").lacks("Working")
	r.Outlet.Reply(http.StatusForbidden, "no")
	failed := shown.press("Send a test").shows("Test failed", "does not accept the credentials (403: no)", "Give new ones")
	signIn(r.User).get("/destinations/"+r.Outlet.ID).shows("Test failed", "403: no").lacks("keeps trying")
	failed.press("Save and test", "address", r.App.Receiver().URL).shows("The test got through", "Working")
}

func TestACustomDestinationsPageKeepsItsHeadersUnlessTold(t *testing.T) {
	a := hosttest.New(t)
	receiver := a.Receiver()
	shown := signIn(a.User("ada")).get("/destinations").
		press("Add and send a test", "kind", "custom", "address", receiver.URL, "headers", "X-Key: s3cr3t").
		lacks("s3cr3t")
	shown = shown.press("Save", "body", `{"a": title}`)
	shown.press("Save", "remove_headers", "on")

	var keys []string
	for _, request := range receiver.Accepted() {
		keys = append(keys, request.Header.Get("X-Key"))
	}
	equal(t, "the key of each test", strings.Join(keys, ","), "s3cr3t,s3cr3t,")
}

func TestAnOldLinkInAMailSaysSo(t *testing.T) {
	newClient(hosttest.New(t)).get("/confirm/a.b.c.confirm.00").is(http.StatusNotFound).shows("out of date")
}

func TestARuleCanKeepItsDestinationToItself(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	browser := signIn(r.User)
	browser.get("/rules/new").press("Save the rule", "value", "outage", "destinations", r.Outlet.ID, "routed_only", "on")
	browser.get("/destinations").shows("only what is routed to it")
	browser.get("/").shows("other alerts only collect here")
	r.Push(1)
	r.News.Push(wire.PushedAlert{Title: "An outage"})
	hosttest.ExpectSaid(t, r.Outlet.Messages(1)[0].Body, "An outage")
}

func TestThePageResendsAllThatFailed(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.RefuseSaying("Item")
	r.Push(2)
	r.App.Advance(10 * time.Second)
	r.News.Push(wire.PushedAlert{Title: "Harmless"})
	r.App.Advance(time.Minute)
	r.Outlet.Reply(http.StatusOK, "ok")
	signIn(r.User).get("/destinations/" + r.Outlet.ID).press("Re-send all that failed").shows("on its way again")
	r.App.Advance(time.Minute)
	r.Outlet.ExpectOnce(r.Pushed)
}
