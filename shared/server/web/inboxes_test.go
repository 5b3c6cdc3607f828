package web_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/host/hosttest"
)

// pushUnreadable pushes JSON that an inbox can read only with a mapping.
func pushUnreadable(a *hosttest.App, inbox hosttest.Inbox) error {
	_, err := inbox.Client.Push(a.T.Context(), inbox.ID, []byte(`{"job": {"name": "<b>backup</b>"}}`))
	return err
}

func TestAnInboxIsTaughtToReadWhatItRefused(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	inbox := u.Inbox("Jobs")
	if pushUnreadable(a, inbox) == nil {
		t.Fatal("JSON without a title was accepted")
	}
	c := signIn(u)
	c.get("/").shows("Jobs", "refus").lacks("cannot be read")
	page := c.get("/sources").shows("Refusing").follow("See why").shows("It refused a request", `"name": "<b>backup</b>"`)
	page = page.press("Try them", "title", "body.name").shows("It refused a request", "finds nothing")
	page = page.press("Try them", "title", "body.job.name", "url", "body.job.link").
		shows("They read the refused request as", "for the url, body.job.link, finds nothing").lacks("It refused a request")
	equal(t, "where the page opens", page.url.Fragment, "tried")

	page = page.press("Save the expressions", "url", "").lacks("finds nothing")
	c.get("/sources").lacks("Refusing")
	page.press("Take it in").shows("Took in 1 alert.").reload().lacks("waits to be taken in")
	a.Must(pushUnreadable(a, inbox))
	signIn(a.User("bo")).get("/inboxes/" + inbox.ID).lacks("backup").lacks("Delete the inbox")
}

func TestTheFormsRefuseASecondInboxOfOneName(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Inbox("Builds")
	signIn(u).get("/sources").press("Make an inbox", "inbox", "builds").is(http.StatusConflict).shows("“Builds” already").
		press("Make an inbox", "inbox", "Deploys").press("Rename", "name", "BUILDS").is(http.StatusConflict)
}

func TestAStrayRequestIsDiscardedEvenAfterItHasExpired(t *testing.T) {
	a := hosttest.New(t)
	ada, bo := a.User("ada"), a.User("bo")
	inbox := ada.Inbox("Jobs", bo)
	c := signIn(ada)
	for _, wait := range []time.Duration{time.Minute, 8 * 24 * time.Hour} {
		_ = pushUnreadable(a, inbox)
		a.SetClock(a.Now().Add(wait))
		signIn(bo).get("/sources").follow("Jobs").follow("See why").shows("only those who manage it").lacks("Discard")
		c.get("/").follow("See why").press("Discard it").shows("is discarded").lacks("It refused")
		c.get("/sources").lacks("Refusing")
	}
}
