package hosttest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// FeedSite is a feed on loopback, and a user who follows it.
type FeedSite struct {
	*App
	Site *Receiver
	Ada  User
	Sub  wire.Subscription
}

// FollowSite subscribes with no backlog, so that whatever is delivered came later.
func FollowSite(t *testing.T, items ...string) *FeedSite {
	t.Parallel()
	a := New(t)
	f := &FeedSite{App: a, Site: a.Receiver(), Ada: a.User("ada")}
	f.Publish(items...)
	f.Sub = f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/feed", Backlog: new(0)})
	a.Drain()
	return f
}

// RSSItem returns an entry whose link follows from its title. More is further XML inside it.
func RSSItem(title string, more ...string) string {
	return fmt.Sprintf("<item><title>%s</title><link>https://example.org/%[1]s</link>%s</item>", title, strings.Join(more, ""))
}

// RSSDate returns the element that dates an entry.
func RSSDate(t time.Time) string { return "<pubDate>" + t.Format(time.RFC1123Z) + "</pubDate>" }

// RSSHandler serves items under an ETag.
func RSSHandler(items ...string) http.HandlerFunc {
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

// Publish replaces what the feed lists.
func (f *FeedSite) Publish(items ...string) { f.Site.Answer(RSSHandler(items...)) }

// Refresh polls the feed by hand, and returns how many entries were new.
func (f *FeedSite) Refresh() int {
	f.T.Helper()
	f.SetClock(f.Now().Add(time.Second))
	defer f.Drain()
	return Call[wire.Refreshed](f.Ada.Caller, http.MethodPost, "/v1/subscriptions/"+f.Sub.ID+"/refresh", nil).New
}

// Current returns the subscription as it is now.
func (f *FeedSite) Current() wire.Subscription {
	f.T.Helper()
	return Call[wire.Subscription](f.Ada.Caller, http.MethodGet, "/v1/subscriptions/"+f.Sub.ID, nil)
}

// PollsIn lets time pass and counts the requests to the site.
func (f *FeedSite) PollsIn(d time.Duration) int {
	before := len(f.Site.Requests())
	f.Advance(d)
	return len(f.Site.Requests()) - before
}

// TitlesWith returns the titles that have a verdict, oldest first.
func TitlesWith(user User, verdict domain.Verdict) (titles []string) {
	for _, item := range slices.Backward(user.History()) {
		if item.Verdict == verdict {
			titles = append(titles, item.Title)
		}
	}
	return titles
}

// ExpectTitles checks that just these titles have a verdict, oldest first.
func ExpectTitles(user User, verdict domain.Verdict, want ...string) {
	user.App.T.Helper()
	if got := TitlesWith(user, verdict); !slices.Equal(got, want) {
		user.App.T.Errorf("%s has as %s %q, want %q", user.Name, verdict, got, want)
	}
}
