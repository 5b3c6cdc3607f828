package web_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/source/greader/greadertest"
)

func TestAReaderIsConnectedFromTheGuideAndNeedsNoDestination(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("Ada")
	ada.Rule(`title == "Noise"`, domain.Hold)
	reader := greadertest.New(t, domain.Miniflux, a.Now)
	feed := reader.AddFeed("<News>", "World")
	reader.Add(feed, greadertest.Entry{Title: "A favourite", Starred: true})
	browser := signIn(ada)

	refused := browser.get("/start/sources").
		press("Connect", "reader_url", reader.URL, "reader_username", greadertest.Username, "reader_password", "wrong").
		is(http.StatusUnprocessableEntity).shows("Activate Google Reader API")
	refused.press("Connect", "reader_password", greadertest.Password).shows("Miniflux is connected, with 1 feed and 1 star")

	noise := reader.Add(feed, greadertest.Entry{Title: "Noise"})
	reader.Add(feed, greadertest.Entry{Title: "Wanted"})
	browser.get("/reader").press("Check now").shows("Found 2 new alerts")
	a.Advance(time.Minute)
	equal(t, "the held entry is read", reader.Entry(noise).Read, true)
	browser.get("/").shows("Wanted").lacks("nowhere to go").lacks("Not sent")
	browser.get("/destinations").shows("You read in Miniflux").lacks("Nowhere yet")
	browser.get("/start/destinations").shows("my feed reader is all I need")
	browser.get("/sources").follow("<News>").shows("your reader").lacks("Stop following")

	browser.get("/sources").follow("Miniflux").press("Save", "mode", "shadow").shows("Saved")
	browser.get("/sources").shows("Shadow").follow("Change several").press("all").
		press("Change the ticked", "timing", "daily").shows("Changed 1 source")
	browser.get("/reader").press("Disconnect", "mark_unread", "on").shows("is disconnected", "Connect your feed reader")
	equal(t, "the held entry is read", reader.Entry(noise).Read, false)
}
