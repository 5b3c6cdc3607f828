//go:build browser

package web_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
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

const patience = 30 * time.Second

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	b.app.Must(chromedp.Do(ctx, steps...))
}

func (b tab) open(address string) { b.t.Helper(); b.do(chromedp.Navigate(address)) }

func (b tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) fill(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b tab) keys(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// submit clicks something that loads a page, and waits for that page.
func (b tab) submit(selector string) {
	b.t.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
		b.t.Fatalf("clicking %s: %v", selector, err)
	}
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
