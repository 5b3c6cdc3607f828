package cli

import (
	"net/http"
	"testing"

	"feedme/shared/host/local"
)

func TestHealthNeedsNoTokenAndFailsWithTheServer(t *testing.T) {
	sh := newShell(t)
	sh.ok("health --url "+sh.URL, "FeedMe is serving at "+sh.URL)

	data := t.TempDir()
	sh.exits(1, "health --data "+data, "no server is known", "--url")
	sh.Must(local.SaveAddress(data, sh.URL))
	sh.ok("health --data "+data, "FeedMe is serving at "+sh.URL)

	broken := sh.Receiver()
	broken.Reply(http.StatusInternalServerError, "")
	sh.exits(1, "health --url "+broken.URL, "500")
}
