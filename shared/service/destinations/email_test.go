package destinations_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/internal/mailtest"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// mailReader is a user of a deployment that has a mail relay.
type mailReader struct {
	hosttest.User
	t     *testing.T
	app   *hosttest.App
	relay *mailtest.Relay
	inbox hosttest.Inbox
}

func newMailReader(t *testing.T) mailReader {
	relay := mailtest.Start(t, nil)
	app := hosttest.New(t, func(c *host.Config) {
		c.Mail = notify.Relay{URL: "smtp://" + relay.Address, From: "feedme@example.com"}
	})
	user := app.User("ada")
	return mailReader{User: user, t: t, app: app, relay: relay, inbox: hosttest.UnfilteredInbox(user, "papers")}
}

func (r mailReader) add(address string) wire.Destination {
	return hosttest.Call[wire.Destination](r.Caller, "POST", "/v1/destinations", map[string]string{"url": address})
}

func (r mailReader) push(title string) {
	r.inbox.Push(wire.PushedAlert{Title: title})
	r.app.Advance(time.Minute)
}

// link returns the first link with a path in the latest mail.
func (r mailReader) link(path string) string {
	mails := r.relay.Messages()
	return regexp.MustCompile(`http://\S+` + path + `\S*`).FindString(mails[len(mails)-1].Text)
}

func (r mailReader) open(method, link string, want int) {
	r.t.Helper()
	if status, body := hosttest.OpenLink(r.t, method, link); status != want {
		r.t.Fatalf("%s %s: %d, %s", method, link, status, body)
	}
	r.app.Advance(time.Minute)
}

func (r mailReader) expect(state string, mails int) {
	r.t.Helper()
	got := hosttest.List[wire.Destination](r.Caller, "/v1/destinations")[0].State
	if got != state || len(r.relay.Messages()) != mails {
		r.t.Fatalf("it is %s after %d mails, want %s after %d", got, len(r.relay.Messages()), state, mails)
	}
}

func TestAMailThatIsAskedForAgainHasANewMessageID(t *testing.T) {
	r := newMailReader(t)
	added := r.add("ada@example.org")
	r.open("POST", r.link("/confirm/"), http.StatusOK)
	r.push("Worth reading twice")
	r.Do("POST", "/v1/destinations/"+added.ID+"/deliveries/"+r.Latest().ID+"/resend", nil)
	r.app.Advance(time.Minute)

	r.expect(wire.StateOK, 3)
	mails := r.relay.Messages()
	if first, again := mails[1].Header.Get("Message-Id"), mails[2].Header.Get("Message-Id"); first == again {
		t.Errorf("both mails have the id %s, so Gmail would hide the second", first)
	}
}

func TestAnAddressGetsAlertsOnlyBetweenConfirmingAndUnsubscribing(t *testing.T) {
	r := newMailReader(t)
	added := r.add(" ada@example.org ")
	if added.Kind != domain.Email || added.Host != "ada@example.org" || !added.Confirmation.OK {
		t.Fatalf("got %+v", added)
	}
	r.push("While it waits")
	r.open("GET", r.link("/confirm/"), http.StatusOK)
	if err := r.Try("POST", "/v1/destinations/"+added.ID+"/test", nil); err == nil {
		t.Error("an address that is not confirmed was tested")
	}
	r.expect(wire.StateUnconfirmed, 1)

	r.open("POST", r.link("/confirm/"), http.StatusOK)
	r.expect(wire.StateOK, 2)
	hosttest.ExpectSaid(t, r.relay.Messages()[1].Text, "While it waits")

	unsubscribe := strings.Trim(r.relay.Messages()[1].Header.Get("List-Unsubscribe"), "<>")
	r.open("GET", unsubscribe, http.StatusOK)
	r.expect(wire.StateOK, 2)
	r.open("POST", unsubscribe, http.StatusOK)
	r.push("Afterwards")
	r.expect(wire.StateUnsubscribed, 2)
}

func TestANewAddressMustBeConfirmedByItsOwnLink(t *testing.T) {
	r := newMailReader(t)
	added := r.add("ada@example.org")
	oldLink := r.link("/confirm/")
	r.open("POST", oldLink, http.StatusOK)

	r.Do("PATCH", "/v1/destinations/"+added.ID, map[string]string{"url": "eve@example.org"})
	r.open("POST", oldLink, http.StatusNotFound)
	r.push("An alert")
	r.expect(wire.StateUnconfirmed, 2)
}

func TestAThumbsLinkCannotUnsubscribe(t *testing.T) {
	r := newMailReader(t)
	r.add("ada@example.org")
	r.open("POST", r.link("/confirm/"), http.StatusOK)
	r.push("An alert")
	token := strings.Split(r.link("/r/"), "/")[4]
	r.open("POST", r.app.URL+"/unsubscribe/"+token, http.StatusNotFound)
	r.open("GET", r.app.URL+"/feed/"+token, http.StatusNotFound)
}

func TestConfirmingMailsAreLimited(t *testing.T) {
	r := newMailReader(t)
	addAndDelete := func(address string) *wire.TestResult {
		added := r.add(address)
		r.Do("DELETE", "/v1/destinations/"+added.ID, nil)
		return added.Confirmation
	}
	for range 3 {
		addAndDelete("eve@example.org")
	}
	hosttest.ExpectSaid(t, addAndDelete("EVE@example.org").Problem, "try again in 60 minutes")
	for n := range 7 {
		addAndDelete(fmt.Sprintf("eve%d@example.org", n))
	}
	hosttest.ExpectSaid(t, addAndDelete("bob@example.org").Problem, "10 confirming mails a day")
	if sent := len(r.relay.Messages()); sent != 10 {
		t.Errorf("%d mails were sent", sent)
	}

	r.app.SetClock(r.app.Now().Add(24 * time.Hour))
	if result := addAndDelete("eve@example.org"); !result.OK {
		t.Errorf("a day later: %+v", result)
	}
}

func TestWithoutARelayAddingAnAddressSaysWhatToSet(t *testing.T) {
	err := hosttest.New(t).User("ada").Try("POST", "/v1/destinations", map[string]string{"url": "ada@example.org"})
	hosttest.ExpectSaid(t, fmt.Sprint(err), "FEEDME_SMTP_URL", "FEEDME_MAIL_FROM")
}

func TestUrgentAlertsThatWaitAtAnUnsubscribedAddressAreReportedOnce(t *testing.T) {
	r := newMailReader(t)
	r.add("ada@example.org")
	chat := hosttest.AddOutlet(r.User, domain.Slack)
	r.Rule(`title startsWith "Outage"`, domain.Deliver)
	r.open("POST", r.link("/confirm/"), http.StatusOK)
	r.push("News")
	r.open("POST", strings.Trim(r.relay.Messages()[1].Header.Get("List-Unsubscribe"), "<>"), http.StatusOK)
	failing := func() int { return hosttest.Call[wire.Status](r.Caller, "GET", "/v1/status", nil).Failing }

	r.push("More news")
	if chat.Messages(2); failing() != 0 {
		t.Error("unsubscribing counts as a failure by itself")
	}
	r.push("Outage one")
	r.push("Outage two")
	hosttest.ExpectSaid(t, chat.Messages(5)[3].Body, "Urgent alerts are not reaching", "unsubscribed")
	if failing() != 1 {
		t.Error("the status does not count the address as failing")
	}
}
