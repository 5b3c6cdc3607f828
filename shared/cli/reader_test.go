package cli

import (
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader/greadertest"
)

func TestAReaderIsConnectedAndDisconnected(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	reader := greadertest.New(t, domain.FreshRSS, time.Now)
	reader.AddFeed("News", "World")
	connect := "reader connect " + reader.URL + "/i/ " + greadertest.Username

	sh.exits(exitFailure, "reader", "feedme reader connect")
	sh.pipe("wrong\n").exits(exitFailure, connect, "API management")
	sh.pipe(greadertest.Password+"\r\n").ok(connect+" --mode shadow", "FreshRSS is connected, with 1 feed", "changes nothing")
	sh.ok("feeds set FreshRSS --interval 1")
	sh.ok("reader set --mode auto", "every 1 minute", "auto")
	sh.ok("feeds refresh", "FreshRSS: 0 new")
	sh.ok("status", "read in your feed reader")
	sh.exits(exitFailure, "feeds set FreshRSS --mute 1d", "stands for your reader")
	sh.exits(exitFailure, "feeds set News --interval 1", "your reader fetches")
	sh.exits(exitFailure, "reader disconnect", "--mark-unread or --leave-read")
	sh.ok("reader disconnect --leave-read", "is disconnected")
}
