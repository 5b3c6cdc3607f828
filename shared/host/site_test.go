package host_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service"
)

// feedSite is a feed on loopback, and a user who follows it.
type feedSite struct {
	*hosttest.App
	site *hosttest.Receiver
	ada  hosttest.User
	sub  service.Subscription
}

// followSite subscribes with no backlog, so that whatever is delivered came later.
func followSite(t *testing.T, items ...string) *feedSite {
	t.Parallel()
	a := hosttest.New(t)
	f := &feedSite{App: a, site: a.Receiver(), ada: a.User("ada")}
	f.publish(items...)
	f.sub = f.ada.Subscribe(service.NewSubscription{URL: f.site.URL + "/feed", Backlog: new(0)})
	a.Drain()
	return f
}

func rssItem(title string, more ...string) string {
	return fmt.Sprintf("<item><title>%s</title><link>https://example.org/%[1]s</link>%s</item>", title, strings.Join(more, ""))
}

func rssDate(t time.Time) string { return "<pubDate>" + t.Format(time.RFC1123Z) + "</pubDate>" }

// rssHandler serves items under an ETag.
func rssHandler(items ...string) http.HandlerFunc {
	body := "<rss><channel><title>Parish news</title>" + strings.Join(items, "") + "</channel></rss>"
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+domain.HashID(10, body)+`"`)
		if r.Header.Get("If-None-Match") == w.Header().Get("ETag") {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		_, _ = io.WriteString(w, body)
	}
}

func (f *feedSite) publish(items ...string) { f.site.Answer(rssHandler(items...)) }

func (f *feedSite) refresh() int {
	f.T.Helper()
	f.SetClock(f.Now().Add(time.Second))
	defer f.Drain()
	return hosttest.Call[service.Refreshed](f.ada.Caller, http.MethodPost, "/v1/subscriptions/"+f.sub.ID+"/refresh", nil).New
}

func (f *feedSite) current() service.Subscription {
	f.T.Helper()
	return hosttest.Call[service.Subscription](f.ada.Caller, http.MethodGet, "/v1/subscriptions/"+f.sub.ID, nil)
}

// pollsIn lets time pass and counts the requests to the site.
func (f *feedSite) pollsIn(d time.Duration) int {
	before := len(f.site.Requests())
	f.Advance(d)
	return len(f.site.Requests()) - before
}

// titlesWith returns the titles that have a verdict, oldest first.
func titlesWith(user hosttest.User, verdict domain.Verdict) (titles []string) {
	for _, item := range slices.Backward(user.History()) {
		if item.Verdict == verdict {
			titles = append(titles, item.Title)
		}
	}
	return titles
}

func expectTitles(user hosttest.User, verdict domain.Verdict, want ...string) {
	user.App.T.Helper()
	if got := titlesWith(user, verdict); !slices.Equal(got, want) {
		user.App.T.Errorf("%s has as %s %q, want %q", user.Name, verdict, got, want)
	}
}
