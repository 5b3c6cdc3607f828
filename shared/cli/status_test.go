package cli

import (
	"net/http"
	"strings"
	"testing"
)

func TestStatusCoversTheChannelsThatTheUserManages(t *testing.T) {
	sh := newShell(t)
	site := sh.site()
	sh.become("grace")
	sh.ok("users add others --channel --managers grace --operator")
	sh.ok("feeds add " + site.URL + "/theirs.xml --as others")
	sh.become("ada")
	sh.ok("users add ops --channel --managers ada --operator")
	sh.ok("feeds add " + site.URL + "/news.xml --as ops")
	sh.ok("status", "Channel ops: 1 source, to 0 destinations")

	site.Reply(http.StatusForbidden, "")
	sh.exits(exitFailure, "feeds refresh news --as ops")
	sh.exits(exitFinding, "status", `Failing feeds of ops ("feedme feeds refresh ID --as ops"`, "403")
	sh.exits(exitFinding, "status --json", `"failing": 1`)
	if said := sh.exits(exitFinding, "status --as ops", "Failing feeds ("); strings.Contains(said, "others") {
		t.Errorf("another's channel is shown:\n%s", said)
	}
	sh.become("alan")
	sh.ok("status")
}
