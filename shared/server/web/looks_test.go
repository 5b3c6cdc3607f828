//go:build browser

package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// flaws lists what makes a page hard to use on a small screen or with a screen reader.
const flaws = `[
	document.documentElement.scrollWidth > document.documentElement.clientWidth && "it scrolls sideways",
	document.querySelectorAll("h1").length != 1 && "it needs one h1",
	...[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")]
		.filter((e) => !(e.ariaLabel || e.labels?.length || e.matches("a, button") && e.textContent.trim()))
		.map((e) => "this has no name: " + e.outerHTML),
].filter(Boolean)`

// look checks the page at a desktop's and a phone's width. If FEEDME_SCREENSHOTS names a folder, it
// saves pictures there, light and dark.
func (b tab) look(name string) {
	b.t.Helper()
	folder := os.Getenv("FEEDME_SCREENSHOTS")
	for _, screen := range []struct {
		name          string
		width, height int64
	}{{"phone", 360, 740}, {"desktop", 1200, 800}} {
		b.do(chromedp.EmulateViewport(screen.width, screen.height))
		for _, flaw := range evaluate[[]string](b, flaws) {
			b.t.Errorf("%s on a %s: %s", name, screen.name, flaw)
		}
		if folder == "" {
			continue
		}
		b.do(chromedp.EmulateViewport(screen.width, min(2600, evaluate[int64](b, "document.documentElement.scrollHeight"))))
		for _, scheme := range []string{"dark", "light"} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			b.app.Must(err)
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			b.app.Must(err)
			b.app.Must(os.WriteFile(filepath.Join(folder, name+"-"+screen.name+"-"+scheme+".png"), picture, 0o600))
		}
	}
	b.do(chromedp.EmulateViewport(1200, 800))
}

func (b tab) lookAt(name, path string) { b.t.Helper(); b.open(path); b.look(name) }

// idInPath matches the id in a page's path. "new" is too short to be one, and "several" has a letter that ids lack.
var idInPath = regexp.MustCompile(`/(alerts|sources|inboxes|destinations|rules|team)/(default-)?[0-9a-hjkmnp-tv-z]{6,}$`)

// lookAtEveryPage looks at one page of each kind that the user's links lead to, so that no new page is left out.
func (b tab) lookAtEveryPage(u hosttest.User, prefix string) {
	b.t.Helper()
	seen := map[string]bool{}
	for _, p := range crawl(signIn(u)) {
		kind := strings.ReplaceAll(idInPath.ReplaceAllString(p.url.Path, "/$1/one"), "/", "-")
		if !seen[kind] && !strings.HasPrefix(kind, "-as-") {
			seen[kind] = true
			b.lookAt(strings.TrimSuffix(prefix+kind, "-"), p.url.String())
		}
	}
}

func TestBrowserLooksWhenEmpty(t *testing.T) {
	a := hosttest.New(t)
	name := strings.Repeat("Wolfeschlegelstein", 5)
	u := a.NewUser(wire.NewUser{Name: name, Admin: true, Invite: true})
	b := newTab(a)
	b.lookAt("signed-out", "/")
	b.lookAt("sign-in", signInLink(a, name))
	b.submit("button")
	b.lookAtEveryPage(u, "empty")
	b.lookAt("empty-search", "/?q=https://example.org/")
	b.lookAt("not-found", "/nowhere")
}

func TestBrowserLooksWhenFull(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 20)
	u.Do(http.MethodPut, "/v1/lists/products", wire.ListItems{Items: products})
	b := signedInTab(u)
	b.keys("jjw")
	evaluate[bool](b, "document.activeElement.blur(), true")
	b.look("history")
	b.keys("jjd")
	b.sees("Make a rule")
	b.look("history-rated")
	b.submit(".rated .offer a")
	b.look("rule-offered")
	b.submit("[name=expression]")
	b.look("rule-expression")
	b.lookAt("history-best", "/?sort=score&since=7&rating=none")
	b.lookAtEveryPage(u, "full")

	b.open("/sources")
	b.submit(".rows li:nth-child(2) a")
	b.look("feed")
	b.open("/sources")
	b.fill("[name=inbox]", "Deploys")
	b.submit("[action=inboxes] button")
	b.look("inbox-made")
	b.open("/settings")
	b.click("details.danger summary")
	b.look("leaving")
	b.open("/team")
	b.fill("[name=person]", "colleague")
	b.submit("[action$=invite] button")
	b.look("invitation")
	b.submit("li:has([href^='/as/']) .name")
	b.look("channel")
	b.submit("[href^='/as/']")
	b.look("acting")
}

func TestBrowserLooksOfDeliveries(t *testing.T) {
	a := hosttest.New(t)
	u, hook := livedIn(a, 1)
	b := signedInTab(u)
	b.open(a.URL + "/start/destinations")
	b.click(".more summary")
	b.click("[value=slack]")
	b.fill("[name=address]", a.Receiver().URL)
	b.submit(".add-destination button")
	b.look("start-2")
	b.open(hook.Delivered()[1].Links.Up)
	b.look("link")
	b.submit("button")
	b.look("link-result")
	b.open(rollUp(a.User("ada")))
	b.look("roll-up")
	pause(u, hook)
	b.lookAt("history-failing", "/?q=outage")
	b.submit(".finer")
	b.look("alert-failing")
	b.lookAt("destinations", "/destinations")
	b.submit(".banner a")
	b.click(".attempts summary")
	b.look("destination")
}
