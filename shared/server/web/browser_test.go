//go:build browser

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/accounts"
	"feedme/shared/wire"
)

func TestBrowserFirstRun(t *testing.T) {
	a := hosttest.New(t)
	u, hook := a.User("ada"), a.Receiver()
	b := signedInTab(u)
	b.fill("[name=url]", newFeed(a, "Town News", "Old story", "New story").URL)
	b.submit("button.main")
	opml := filepath.Join(t.TempDir(), "feeds.opml")
	a.Must(os.WriteFile(opml, fmt.Appendf(nil, `<opml><body><outline text="Imported" xmlUrl=%q/></body></opml>`, newFeed(a, "Imported", "An entry").URL), 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=opml]"), []string{opml}))
	b.submit("[enctype] button")
	b.sees("You follow 2 sources")
	a.Drain()

	b.submit(".onward a")
	b.click("[value=telegram]")
	b.sees("Telegram chat id")
	b.click("[value=webhook]")
	b.sees("signed JSON POST")
	b.fill("[name=address]", hook.URL)
	b.submit("button.main")
	b.sees("The test got through")
	a.Drain()
	b.submit(".onward .main")
	b.submit(".answers .down")
	b.reloadAndGoBack()
	equal(t, "dislikes", u.Counts("").User.Down, 1)
	b.submit(".onward a")
	b.sees("Everything that arrived")

	b.open(hook.Delivered()[0].Links.Up)
	b.submit("button.main")
	b.sees("You’ll get more like this")
	equal(t, "likes", u.Counts("").User.Up, 1)
}

func TestBrowserHistoryByKeyboard(t *testing.T) {
	a := hosttest.New(t)
	u, article := a.User("ada"), a.Receiver()
	inbox := u.Inbox("News")
	inbox.Push(wire.PushedAlert{Title: "Older", Author: "Build Bot"})
	inbox.Push(wire.PushedAlert{Title: "Newer", URL: article.URL + "/story"})
	b := signedInTab(u)
	evaluate[bool](b, "window.samePage = true")

	b.keys("jujdw")
	b.sees("Make a rule to hold alerts")
	b.sees("Chance that you like it")
	equal(t, "the newer", u.History()[0].Rating, domain.Up)
	equal(t, "the older", u.History()[1].Rating, domain.Down)
	b.keys("ku")
	b.until("the like to be undone", func() bool { return u.Latest().Rating == domain.Withdrawn })
	b.keys("/jud")
	b.holds(`window.samePage && document.activeElement.value.endsWith("jud")`)

	b.submit(".alert.rated:last-child .offer a")
	b.sees("It matches 1 of your latest 2 alerts")
	b.fill("[name=value]", "x")
	b.sees("It matches 0 of")
	b.keys(kb.Backspace)
	b.sees("It matches 1 of")
	b.submit("button.main")
	b.sees("Hold alerts by the author “Build Bot”")
}

func TestBrowserReportsOpeningAndTime(t *testing.T) {
	a := hosttest.New(t)
	u, article := a.User("ada"), a.Receiver()
	u.Inbox("News").Push(wire.PushedAlert{Title: "A story", URL: article.URL + "/story"})
	b := signedInTab(u)
	b.click(".alert h2 a")
	b.until("the report", func() bool { return u.Latest().Implicit && len(article.Requests()) > 0 })
	equal(t, "the referrer", article.Requests()[0].Header.Get("Referer"), "")
	// A headless browser shows every tab at once, so leaving and coming back are acted out.
	evaluate[bool](b, `{
		document.querySelector(".alert h2 a").addEventListener("click", (event) => event.preventDefault());
		document.querySelector(".alert h2 a").click();
		const turn = (hidden) => { Object.defineProperty(document, "hidden", { value: hidden, configurable: true }); document.dispatchEvent(new Event("visibilitychange")); };
		turn(true);
		const back = Date.now() + 42000;
		Date.now = () => back;
		turn(false);
		true
	}`)
	b.until("the time on the page", func() bool { return feedbackOf(u, u.Latest().ID)[domain.TimeOnPage] >= 42000 })
}

func TestBrowserSaysWhenARatingFails(t *testing.T) {
	a := hosttest.New(t)
	u, _, _ := delivered(a, harbour)
	b := signedInTab(u)
	a.SetClock(a.Now().Add(accounts.SessionLife + 1))
	b.click(".up")
	b.sees("You are not signed in")
	b.holds(`!document.querySelector("[aria-pressed=true]")`)
}

func TestBrowserOneTap(t *testing.T) {
	a := hosttest.New(t)
	article := a.Receiver()
	u, destination, links := delivered(a, wire.PushedAlert{Title: "A story", URL: article.URL + "/story"})
	b := newTab(a)
	visit := func(address string) { evaluate[string](b, fmt.Sprintf("location.href = %q", address)) }
	b.open(links.Up)
	b.open(links.Open)
	b.sees("Open this alert")
	equal(t, "without one tap", u.Latest().Rating, domain.Withdrawn)

	u.Do(http.MethodPatch, "/v1/destinations/"+destination.ID, wire.DestinationChange{OneTap: new(true)})
	visit(links.Open)
	b.until("the article", func() bool { return u.Latest().Implicit && len(article.Requests()) > 0 })
	equal(t, "the referrer", article.Requests()[0].Header.Get("Referer"), "")
	b.holds(`location.pathname == "/story"`)
	visit(links.Down)
	b.sees("You’ll get less like this")
	equal(t, "with one tap", u.Latest().Rating, domain.Down)
	b.submit("[formaction$=undo]")
	b.reload()
	b.sees("Your rating is undone")
	b.back()
	b.reload()
	b.sees("Was this worth your time?")

	b.open(rollUp(u))
	b.click(".up")
	b.holds(`document.querySelector(".up[aria-pressed=true]")`)
	equal(t, "likes from the roll-up", u.Counts("").User.Up, 1)
}

func TestBrowserHostileAlertsDoNothing(t *testing.T) {
	a := hosttest.New(t)
	u := hostileAccount(a)
	b := signedInTab(u)
	b.sees(hostile)
	for _, p := range crawl(signIn(u)) {
		b.open(p.url.String()) // a script or a handler that got in would breach the policy
		b.holds(`[...document.links].every((a) => a.protocol.startsWith("http")) && document.images.length == 1`)
	}
}

func TestBrowserBudgetSlider(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 10)
	b := signedInTab(u)
	b.submit(`nav [href=filter]`)
	b.sees("At 5%")
	b.do(chromedp.Focus(chromedp.CSS("#budget")))
	b.keys(kb.Home)
	b.sees("At 0%, none of your latest")
	b.keys(strings.Repeat(kb.ArrowRight, 12))
	b.sees("At 12%")
	b.submit(".budget .main")
	b.sees("Your miss budget is 12%")
}

func TestBrowserWithoutScript(t *testing.T) {
	a := hosttest.New(t)
	u, _, _ := delivered(a, harbour)
	b := newTab(a)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	a.Must(err)
	b.open(signInLink(a, u.Name))
	b.submit("button")
	b.open(a.URL + "/?q=harbour")
	b.submit(".down")
	equal(t, "the rating", u.Latest().Rating, domain.Down)
	b.submit(".offer a")
	b.submit(".unscripted")
	b.sees("It matches 1 of")
}
