//go:build browser

package web_test

import (
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/source/greader/greadertest"
)

func TestBrowserConnectsAReader(t *testing.T) {
	a := hosttest.New(t)
	reader := greadertest.New(t, domain.FreshRSS, a.Now)
	reader.Add(reader.AddFeed("Town News", "Local"), greadertest.Entry{Title: "A favourite", Starred: true})
	b := signedInTab(a.User("ada"))
	b.click("details:has([name=reader_url]) summary")
	b.fill("[name=reader_url]", reader.URL)
	b.fill("[name=reader_username]", greadertest.Username)
	b.fill("[name=reader_password]", "wrong")
	b.submit("[action$=reader] button")
	b.sees("refused the username")
	b.look("reader-guide")
	b.fill("[name=reader_password]", greadertest.Password)
	b.submit("[action$=reader] button")
	b.sees("FreshRSS is connected")
	b.look("reader-connected")
	b.reloadAndGoBack()
	b.lookAt("reader-sources", a.URL+"/sources")

	reader.SetPassword("new")
	a.Advance(10 * time.Minute)
	b.open(a.URL + "/reader")
	b.sees("refused the username or the API password")
	b.look("reader-failing")
	b.fill("[name=reader_password]", "new")
	b.submit("[action=reader] button")
	b.sees("Working")

	b.click("details.danger summary")
	b.submit("button.danger")
	b.sees("Your reader is disconnected")
	b.look("reader-none")
}
