package service_test

import (
	"io"
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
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
