//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/internal/mailtest"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

func TestBrowserAnswersCheckInsFromMail(t *testing.T) {
	relay := mailtest.Start(t, nil)
	a := hosttest.New(t, func(c *host.Config) {
		c.Mail = notify.Relay{URL: "smtp://" + relay.Address, From: "feedme@example.com"}
	})
	user := a.User("ada")
	school := hosttest.School{App: a, Inbox: user.Inbox("Company news"), Users: []hosttest.User{user}}
	school.Teach()
	latest := func() mailtest.Message { return relay.Messages()[len(relay.Messages())-1] }
	request := wire.NewDestination{Kind: domain.Email}
	request.URL = new("mailto:ada@example.org")
	user.Do(http.MethodPost, "/v1/destinations", request)
	confirm := regexp.MustCompile(`http://[\d.:]+/confirm/[\w.]+`).FindString(latest().HTML)
	hosttest.OpenLink(t, http.MethodPost, confirm)

	b := signedInTab(user)
	openNextDaysMail := func(name string) {
		school.Push("Security", 2)
		school.Push("Marketing", 20)
		a.Advance(2 * time.Minute)
		a.SetClock(a.Now().Add(24 * time.Hour))
		a.Advance(2 * time.Minute)
		page := a.Receiver()
		page.Answer(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, latest().HTML) })
		b.open(page.URL)
		b.sees(notify.CheckInHeading)
		b.look(name)
		b.submit(`a[href$="/none"]`)
	}

	openNextDaysMail("mail-check-in")
	b.sees("Did you want any of these?")
	b.look("check-in")
	b.submit("button.main")
	b.sees("Thank you")
	b.look("check-in-answered")

	hosttest.ChangeFollowing(user, school.Inbox, wire.SubscriptionChange{Timing: new(domain.Daily)})
	openNextDaysMail("mail-digest-check-in")
	b.submit("button.main")
	b.sees("Check-in: did you want any of these?")
	b.look("digest-check-in")

	b.open(a.URL + "/")
	b.sees("Held, in a check-in")
	b.look("history-check-in")
}
