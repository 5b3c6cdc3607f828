//go:build browser

package web_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"feedme/shared/host/hosttest"
)

// tab is a tab of a fresh Chromium. An exception or a breach of the content policy fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
	app *hosttest.App
}

func newTab(a *hosttest.App) tab {
	t := a.T
	path, err := exec.LookPath(cmp.Or(os.Getenv("FEEDME_CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or set FEEDME_CHROMIUM to its path or Chrome's: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("hide-scrollbars", true), chromedp.WindowSize(1200, 800))
	ctx, stop := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == chromedp.ConsoleError && m.Source != "network") {
				t.Errorf("the console has: %s", m)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); closeBrowser(); stop(); <-done })
	return tab{t, ctx, a}
}

func signedInTab(u hosttest.User) tab {
	b := newTab(u.App)
	b.open(signInLink(u.App, u.Name))
	b.submit("button")
	return b
}

// patience is generous, for a busy machine. Only a failing test waits it out.
const patience = 60 * time.Second

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	b.app.Must(chromedp.Do(ctx, steps...))
}

// open loads an address, or a path of the deployment.
func (b tab) open(address string) {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.app.URL + address
	}
	b.navigate(func() { b.do(chromedp.Navigate(address)) })
}

func (b tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) fill(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b tab) keys(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// navigate does something that loads a page, and waits until that page has run its script. The page that is left
// gets a mark, which tells it from the next even if Back brings it out of the browser's memory.
func (b tab) navigate(start func()) {
	b.t.Helper()
	evaluate[bool](b, "window.left = true")
	start()
	b.holds(`!window.left && performance.getEntriesByType("navigation")[0].loadEventEnd > 0`)
}

// submit clicks something that loads a page, and waits for that page.
func (b tab) submit(selector string) {
	b.t.Helper()
	b.navigate(func() { b.click(selector) })
}

// move runs a script that leaves the page. It is put off, so that the browser can still answer from this page.
func (b tab) move(script string) {
	b.t.Helper()
	b.navigate(func() { evaluate[int](b, "setTimeout(() => "+script+")") })
}

func (b tab) reload()  { b.t.Helper(); b.move("location.reload()") }
func (b tab) back()    { b.t.Helper(); b.move("history.back()") }
func (b tab) forward() { b.t.Helper(); b.move("history.forward()") }

// reloadAndGoBack follows a form. It checks that a reload, Back and Forward each show one of our pages, and not the
// browser's question whether to post again, and that they change no record. It ends where it began.
func (b tab) reloadAndGoBack() {
	b.t.Helper()
	b.app.Drain()
	before := records(b.app)
	for _, step := range []func(){b.reload, b.back, b.forward} {
		step()
		b.holds(`document.querySelector("main h1") && !document.querySelector(".secret")`)
	}
	if after := records(b.app); !reflect.DeepEqual(before, after) {
		b.t.Fatalf("a reload or Back changed records at %s", evaluate[string](b, "location.pathname"))
	}
}

// send submits a form, checks what the next page says, and then does reloadAndGoBack.
func (b tab) send(selector, answer string) {
	b.t.Helper()
	b.submit(selector)
	b.sees(answer)
	b.reloadAndGoBack()
}

// retype replaces what a field holds.
func (b tab) retype(selector, text string) {
	b.t.Helper()
	b.click(selector)
	evaluate[bool](b, "document.activeElement.select(), true")
	b.keys(text)
}

// has waits for a field to hold a value.
func (b tab) has(selector, value string) {
	b.t.Helper()
	b.holds(fmt.Sprintf("document.querySelector(%q).value == %q", selector, value))
}

// secret returns the first secret that the page shows.
func (b tab) secret() string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(".secret code").textContent`)
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	b.app.Must(err)
	return value
}

// until waits for something that the browser does in its own time.
func (b tab) until(what string, happened func() bool) {
	b.t.Helper()
	for end := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("waited in vain for %s on: %s", what, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// holds waits for a condition in the page, which may be replaced by another meanwhile.
func (b tab) holds(condition string) {
	b.t.Helper()
	b.until(condition, func() bool {
		ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+condition+")"))
		return err == nil && ok
	})
}

// sees waits for text that is visible.
func (b tab) sees(text string) {
	b.t.Helper()
	b.holds(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}
