//go:build browser

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// loaded waits for a text on a page whose script has run.
func (b tab) loaded(text string) {
	b.t.Helper()
	b.holds(fmt.Sprintf("document.readyState == 'complete' && document.body.innerText.includes(%q)", text))
}

func TestBrowserTeachesByKey(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	abstract := strings.Repeat("We followed two hundred adults for a year, and asked what they remembered. ", 12)
	u.Inbox("Papers").Push(
		wire.PushedAlert{Title: "Sleep and memory in older adults: a randomised trial of afternoon naps", Summary: abstract},
		wire.PushedAlert{Title: "Diet and mood", Summary: abstract, URL: "https://example.org/diet"},
		wire.PushedAlert{Title: strings.Repeat("Compilers", 30), Summary: abstract},
		wire.PushedAlert{Title: "A survey of build tools", Summary: abstract},
	)
	u.Destination(domain.Slack)
	b := signedInTab(u)
	b.lookAt("start-cap", "/start/destinations")
	b.lookAt("start-teach", "/start/rate")

	b.open(a.URL + "/teach")
	const buttonTop = "document.querySelector('.answers').getBoundingClientRect().top"
	top := evaluate[float64](b, buttonTop)
	b.keys("u")
	b.loaded("1 of 30")
	equal(t, "where the buttons are", evaluate[float64](b, buttonTop), top)
	b.keys(kb.ArrowLeft)
	b.loaded("2 of 30")
	b.look("teach")
	b.keys("z")
	b.loaded("1 of 30")
	equal(t, "the counts", u.Counts("").User, wire.Count{Up: 1})

	b.fill("[name=text]", "sudoku")
	b.submit("[action=examples] button")
	b.sees("Added 1 example.")
	equal(t, "the counts after typing", u.Counts("").User, wire.Count{Up: 1})
}

func TestBrowserUploadsAFileLargerThanARequestMayBe(t *testing.T) {
	a := hosttest.New(t)
	var library strings.Builder
	abstract := strings.Repeat("We followed two hundred adults. ", 2000)
	for i := range 100 {
		fmt.Fprintf(&library, "TY  - JOUR\nTI  - Paper %d\nAB  - %s\nER  - \n", i, abstract)
	}
	path := filepath.Join(t.TempDir(), "library.ris")
	a.Must(os.WriteFile(path, []byte(library.String()), 0o600))

	b := signedInTab(a.User("ada"))
	b.open(a.URL + "/examples")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
	b.click("[data-compress] button")
	b.loaded("Added 100 examples.")
	b.look("examples")
}
