//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/internal/mailtest"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// replace types over what a field holds.
func (b tab) replace(selector, text string) {
	b.t.Helper()
	evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).value = ""`, selector))
	b.fill(selector, text)
}

func TestBrowserMendsAFailingDestination(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.Reply(http.StatusNotFound, "no_service")
	titles := r.Push(2)
	r.App.Advance(time.Minute)
	b := signedInTab(r.User)
	b.open(r.App.URL + "/destinations/" + r.Outlet.ID)
	b.sees("gone or unusable (404: no_service)")
	b.sees("give a new address.")
	b.look("destination-paused")

	b.fill(".mend [name=address]", "hooks.slack.com/services/T/B/x")
	b.submit(".mend .main")
	b.sees("no scheme")

	mended := r.App.Receiver()
	b.replace(".mend [name=address]", mended.URL)
	b.submit(".mend .main")
	b.sees("The test got through")
	b.sees("Working")
	b.look("destination-mended")
	b.do(chromedp.Reload())
	r.App.Advance(time.Minute)

	var sent string
	for _, request := range mended.Accepted() {
		sent += request.Body
	}
	hosttest.ExpectSaid(t, sent, titles...)
	if tests := strings.Count(sent, "This is a test"); tests != 1 {
		t.Errorf("%d tests were sent", tests)
	}
}

func TestBrowserAddsAFeedAndACustomDestination(t *testing.T) {
	a := hosttest.New(t)
	b := signedInTab(a.User("ada"))
	b.open(a.URL + "/destinations")
	b.click("[value=feed]")
	b.submit(".add-destination .main")
	b.sees(a.URL + "/feed/")
	b.look("destination-feed")
	b.do(chromedp.Reload())
	b.holds(`!document.body.innerText.includes("/feed/")`)

	receiver := a.Receiver()
	b.open(a.URL + "/destinations")
	b.click("[value=custom]")
	b.fill("[name=address]", receiver.URL)
	b.fill("[name=headers]", "X-Key: s3cr3t-value")
	b.look("destination-add-custom")
	b.submit(".add-destination .main")
	b.sees("The test got through")
	b.replace("#settings [name=body]", `{"headline": title}`)
	b.submit("#settings .main")
	b.holds(`!document.documentElement.outerHTML.includes("s3cr3t")`)
	b.look("destination-custom")

	test := receiver.Accepted()[1]
	if test.Body != `{"headline":"FeedMe is connected"}` || test.Header.Get("X-Key") != "s3cr3t-value" {
		t.Errorf("got %s with %v", test.Body, test.Header)
	}
}

func TestBrowserConfirmsReadsAndUnsubscribesMail(t *testing.T) {
	relay := mailtest.Start(t, nil)
	a := hosttest.New(t, func(c *host.Config) {
		c.Mail = notify.Relay{URL: "smtp://" + relay.Address, From: "feedme@example.com"}
	})
	user := a.User("ada")
	b := signedInTab(user)
	latest := func() mailtest.Message { return relay.Messages()[len(relay.Messages())-1] }
	lookAtMail := func(name string) {
		page := a.Receiver()
		page.Answer(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, latest().HTML) })
		b.open(page.URL)
		b.look(name)
	}

	b.open(a.URL + "/destinations")
	b.fill("[name=address]", "ada@example.org")
	b.look("destination-add")
	b.submit(".add-destination .main")
	b.sees("Look in your mail")
	b.look("destination-unconfirmed")
	lookAtMail("mail-confirmation")
	b.submit("a")
	b.look("confirm")
	b.submit("button")
	b.sees("Your address is confirmed")

	inbox := hosttest.UnfilteredInbox(user, "arXiv cs.IR")
	pushPapers := func(from, to int) {
		var papers []wire.PushedAlert
		for n := from; n < to; n++ {
			papers = append(papers, wire.PushedAlert{
				Title:   fmt.Sprintf("Calibrated thresholds for filtering a stream of alerts from few ratings, part %d", n),
				URL:     fmt.Sprintf("https://example.org/abs/%d", n),
				Author:  "A. Author, B. Author",
				Summary: strings.Repeat("We study how few ratings suffice to rank a stream. ", 5) + "Code: https://example.org/~code/" + strings.Repeat("long", 20),
			})
		}
		inbox.Push(papers...)
		a.Advance(2 * time.Minute)
	}
	pushPapers(0, 1)
	lookAtMail("mail-alert")
	pushPapers(1, 30)
	lookAtMail("mail-roll-up")
	daily := domain.Daily
	hosttest.ChangeFollowing(user, inbox, wire.SubscriptionChange{Timing: &daily})
	pushPapers(30, 42)
	a.Advance(24 * time.Hour)
	lookAtMail("mail-digest")
	b.sees("Your daily digest")

	b.open(regexp.MustCompile(`http://\S+/unsubscribe/\S+`).FindString(latest().Text))
	b.look("unsubscribe")
	b.submit("button")
	b.sees("You are unsubscribed")
	b.submit("button")
	b.sees("Your address is confirmed")
}
