//go:build browser

package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// A person pastes the link of an alert that never came, learns that their destination refuses it, and mends that.
func TestBrowserFromAMissingAlertToAMendedDestination(t *testing.T) {
	a := hosttest.New(t)
	u, broken, mended := a.User("ada"), a.Receiver(), a.Receiver()
	b := signedInTab(u)
	b.open("/destinations")
	b.click("[value=webhook]")
	b.fill("[name=address]", broken.URL)
	b.send(".add-destination .main", "The test got through")
	broken.Reply(http.StatusInternalServerError, "out of order")
	u.Inbox("News").Push(wire.PushedAlert{Title: "Harbour reopens", URL: "https://example.org/harbour"})

	b.open("/?verdict=hold")
	b.fill("[name=q]", "example.org/harbour?share=1#photos")
	b.submit(".search > button")
	b.sees("Failing")
	b.submit(".deliveries a")
	b.sees("out of order")
	b.retype("[name=address]", mended.URL)
	b.submit("form:has([name=address]) .main")
	b.reloadAndGoBack()
	a.Advance(time.Minute)
	equal(t, "alerts at the new address", len(mended.Delivered()), 1)
	b.open("/")
	b.sees("Delivered")
}

func TestBrowserBackKeepsTheSearchAndTheRow(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	u.Inbox("News").Push(wire.PushedAlert{Title: "Ferry one"}, wire.PushedAlert{Title: "Ferry two"}, harbour)
	b := signedInTab(u)
	b.navigate(func() { b.fill("[name=q]", "ferry"+kb.Enter) })
	b.click("[name=q]")
	b.keys(kb.Escape + "jj")
	isWhereItWas := func() {
		t.Helper()
		b.has("[name=q]", "ferry")
		b.holds(`document.activeElement.matches(".alert") && document.activeElement.innerText.includes("Ferry one")`)
	}
	isWhereItWas()
	b.navigate(func() { b.keys("s") })
	b.back()
	isWhereItWas()

	b.navigate(func() { b.keys("s") })
	b.click("[name=thumb][value=up]")
	b.send(".questions .main", "Your feedback is saved")
	b.send("[form=withdraw]", "Your rating is withdrawn")
	b.holds(`!document.querySelector("[name=thumb]:checked")`)
	b.submit(".back")
	isWhereItWas()
	equal(t, "ratings", u.Counts(""), wire.Counts{})
}

func TestBrowserShowsOpeningAndWithdrawingAtOnce(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	u.Inbox("News").Push(wire.PushedAlert{Title: "A story", URL: a.Receiver().URL})
	b := signedInTab(u)
	evaluate[bool](b, `addEventListener("click", (event) => event.target.matches("a") && event.preventDefault()), true`)
	b.click(".alert h2 a")
	b.sees("· opened")
	b.click(".up")
	b.holds(`document.querySelector(".up[aria-pressed=true]")`)
	b.click(".up")
	b.holds(`!document.querySelector("[aria-pressed=true]") && !document.body.innerText.includes("opened")`)
	equal(t, "the rating", u.Latest().Rating, domain.Withdrawn)
}

func TestBrowserSlashBringsTheSearchIntoView(t *testing.T) {
	u, _ := livedIn(hosttest.New(t), 3)
	b := signedInTab(u)
	const top = `document.querySelector("[type=search]").getBoundingClientRect().top`
	evaluate[bool](b, "scrollTo(0, document.body.scrollHeight), true")
	b.holds(top + " < 0")
	b.keys("/")
	b.holds(top + ` >= 0 && document.activeElement.type == "search"`)
}
