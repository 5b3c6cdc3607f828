package ingest_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/wire"
)

func daysAgo(days int) string { return hosttest.RSSDate(hosttest.Start.AddDate(0, 0, -days)) }

func TestABackdatedEntryIsNewsUnlessItComesWithAnArchive(t *testing.T) {
	updated := "<updated>" + hosttest.Start.Format(time.RFC3339) + "</updated>"
	archive := rssItems(30, "old", daysAgo(400))
	for name, c := range map[string]struct {
		known, added string
		delivered    int
	}{
		"one of a few":      {daysAgo(1), rssItems(3, "late", daysAgo(300)), 3},
		"an archive":        {daysAgo(1), archive, 0},
		"the feed's newest": {daysAgo(90), archive + hosttest.RSSItem("drafted", daysAgo(9)), 1},
		"many newest":       {daysAgo(90), rssItems(30, "drafted", daysAgo(9)), 30},
		"newest by itself":  {"", archive, 1},
		"just updated":      {daysAgo(1), archive + hosttest.RSSItem("revised", daysAgo(500), updated), 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := hosttest.FollowSite(t, hosttest.RSSItem("known", c.known))
			f.Publish(c.added, hosttest.RSSItem("known", c.known))
			f.Refresh()
			if delivered := hosttest.TitlesWith(f.Ada, domain.Deliver); len(delivered) != c.delivered {
				t.Errorf("delivered %q", delivered)
			}
		})
	}
}

func importFeed(user hosttest.User, address string) {
	_, err := user.Client.ImportOPML(user.App.T.Context(), []byte(`<opml><outline xmlUrl="`+address+`"/></opml>`))
	user.App.Must(err)
	user.App.Drain()
}

func TestWhatIsPublishedAfterAnImportIsNews(t *testing.T) {
	f := hosttest.FollowSite(t)
	down := f.Receiver()
	down.Reply(http.StatusServiceUnavailable, "")
	importFeed(f.Ada, down.URL)
	f.Advance(time.Hour)
	down.Answer(hosttest.RSSHandler(hosttest.RSSItem("after", hosttest.RSSDate(f.Now())), hosttest.RSSItem("before", daysAgo(2))))
	f.Advance(time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "after")
	hosttest.ExpectTitles(f.Ada, domain.Backlog, "before")
}

func TestImportingAFeedThatATeammateLeftBringsItsBacklog(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("b"), hosttest.RSSItem("a"))
	f.Ada.Do(http.MethodDelete, "/v1/subscriptions/"+f.Sub.ID, nil)
	bo := f.User("bo")
	importFeed(bo, f.Sub.URL)
	hosttest.ExpectTitles(bo, domain.Backlog, "a", "b")
}

func TestSubscribingAgainSendsNothingTwice(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	_, hook := f.Ada.Destination(domain.Webhook)
	f.Publish(hosttest.RSSItem("b"), hosttest.RSSItem("a"))
	f.Refresh()
	f.Ada.Do(http.MethodDelete, "/v1/subscriptions/"+f.Sub.ID, nil)
	f.SetClock(f.Now().AddDate(0, 0, 40))
	f.Ada.Subscribe(wire.NewSubscription{URL: f.Sub.URL, Backlog: new(2)})
	f.Advance(time.Hour)
	if len(hook.Delivered()) != 1 {
		t.Errorf("%d were sent", len(hook.Delivered()))
	}
}

func TestASubscriptionIsStoredWithItsFeedOrNotAtAll(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	source := domain.Source{Team: f.Ada.Team, ID: "other", Kind: domain.Feed, URL: f.Site.URL + "/other"}
	_, response, err := f.Pipeline.Ingest.Find(t.Context(), source)
	f.Must(err)
	defer response.Release()

	// Between reading the feed and committing, another subscriber creates it and a poll finds an entry.
	bo := f.User("bo")
	raced := false
	race := func(*domain.Source) error {
		if !raced {
			raced = true
			joining := ingest.Joining{Source: source, Subscription: domain.Subscription{Team: bo.Team, User: bo.ID, Source: source.ID, URL: source.URL}}
			_, err := f.Pipeline.Ingest.Join(t.Context(), []ingest.Joining{joining})
			f.Must(err)
			f.Drain()
		}
		return nil
	}
	sub := domain.Subscription{Team: f.Ada.Team, User: f.Ada.ID, Source: source.ID, Mode: domain.Auto, Timing: domain.Instant}
	_, err = f.Pipeline.Ingest.Ingest(t.Context(), ingest.Fetched{Source: source, Response: response, Change: race, Subscriber: &sub})
	f.Must(err)
	f.Drain()
	if history := f.Ada.History(); len(history) != 2 || history[0].ID != bo.Latest().ID && history[1].ID != bo.Latest().ID {
		t.Errorf("the history is %+v, and a teammate's %+v", history, bo.History())
	}
}

func TestAServerThatAlwaysAnswers304IsReadDaily(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	items := []string{hosttest.RSSItem("b"), hosttest.RSSItem("a")}
	f.Site.Answer(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		hosttest.RSSHandler(items...)(w, r)
	})
	f.Advance(23 * time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver)
	f.Advance(2 * time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "b")
	items = append(items, hosttest.RSSItem("c"))
	if fresh := f.Refresh(); fresh != 1 {
		t.Errorf("a refresh found %d", fresh)
	}
}

func TestASubscriberCanBeWarnedSooner(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	bo := f.User("bo")
	bo.Subscribe(wire.NewSubscription{Source: f.Sub.Source, SubscriptionChange: wire.SubscriptionChange{WarnAfter: new(30)}})
	f.Site.Reply(http.StatusBadGateway, "")
	f.Advance(3 * time.Hour)
	f.Publish(hosttest.RSSItem("a"))
	f.Advance(2 * time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver)
	if got := hosttest.TitlesWith(bo, domain.Deliver); len(got) != 2 || !strings.Contains(got[0], "minutes") || got[1] != backNotice {
		t.Errorf("got %q", got)
	}
}
