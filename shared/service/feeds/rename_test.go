package feeds_test

import (
	"io"
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestAPublishersNewTitleBreaksNoRule(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Ada.Do(http.MethodPost, "/v1/rules", map[string]string{"when": `is(source, "Parish news")`, "action": "hold"})
	f.Site.Answer(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<rss><channel><title>Village</title>"+hosttest.RSSItem("b")+"</channel></rss>")
	})
	f.Refresh()
	hosttest.ExpectTitles(f.Ada, domain.Hold, "b")
}

func TestRenamingAnInboxKeepsEveryFollowersRules(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	bo := a.User("bo")
	inbox := ada.Inbox("Builds", bo)
	for _, user := range []hosttest.User{ada, bo} {
		user.Do(http.MethodPost, "/v1/rules", map[string]string{"when": `is(source, "builds")`, "action": "hold"})
	}
	ada.Do(http.MethodPatch, "/v1/inboxes/"+inbox.ID, map[string]string{"name": "CI"})
	inbox.Push(wire.PushedAlert{Title: "Passed"})
	hosttest.ExpectTitles(ada, domain.Hold, "Passed")
	hosttest.ExpectTitles(bo, domain.Hold, "Passed")
}
