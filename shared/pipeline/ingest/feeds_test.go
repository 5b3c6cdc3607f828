package ingest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestAFeedIsPolledOnScheduleOnceForTheTeam(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("old", hosttest.RSSDate(hosttest.Start.Add(-2*time.Hour))), hosttest.RSSItem("latest", hosttest.RSSDate(hosttest.Start)))
	bo := f.User("bo")
	bo.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/feed"})
	_, hook := f.Ada.Destination(domain.Webhook)
	f.Advance(time.Minute)

	f.Publish(hosttest.RSSItem("second"), hosttest.RSSItem("first"), hosttest.RSSItem("latest"))
	if polls := f.PollsIn(time.Hour); polls != 4 || len(hook.Delivered()) != 2 || f.Site.Requests()[len(f.Site.Requests())-1].Status != http.StatusNotModified {
		t.Errorf("%d polls in an hour made %d deliveries", polls, len(hook.Delivered()))
	}
	hosttest.ExpectTitles(f.Ada, domain.Backlog, "old", "latest")
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "first", "second")
	hosttest.ExpectTitles(bo, domain.Deliver, "latest", "first", "second")

	f.Ada.Do(http.MethodDelete, "/v1/subscriptions/"+f.Sub.ID, nil)
	bo.Do(http.MethodDelete, "/v1/subscriptions/"+bo.ID+f.Sub.Source, nil)
	if polls := f.PollsIn(time.Hour); polls != 0 {
		t.Errorf("a feed that nobody follows was polled %d times", polls)
	}
}

func TestAnUnchangedFeedCostsNoWrite(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	requests := 0
	f.Site.Answer(func(w http.ResponseWriter, r *http.Request) {
		requests++
		hosttest.RSSHandler(hosttest.RSSItem("a", fmt.Sprintf("<guid>%d</guid>", requests)))(w, r)
	})
	for range 5 { // it takes a few to see that the ETag is useless
		f.Refresh()
	}
	before := f.Table.Usage().WriteUnits
	if fresh := f.Refresh(); fresh != 0 || f.Table.Usage().WriteUnits != before {
		t.Errorf("%d new entries and %v write units", fresh, f.Table.Usage().WriteUnits-before)
	}
}

func TestIntervalAndCacheHint(t *testing.T) {
	f := hosttest.FollowSite(t, "<ttl>1440</ttl>", hosttest.RSSItem("a"))
	f.Advance(time.Minute)
	hinted := f.PollsIn(3 * time.Hour)
	f.Ada.Do(http.MethodPatch, "/v1/subscriptions/"+f.Sub.ID, wire.SubscriptionChange{Interval: new(5)})
	if chosen := f.PollsIn(time.Hour); hinted != 3 || chosen != 12 {
		t.Errorf("%d polls in three hours by the hint, and %d in one by the interval", hinted, chosen)
	}
}

func TestWakingPollsWhatFellDue(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Advance(time.Minute)
	f.Publish(hosttest.RSSItem("b", hosttest.RSSDate(f.Now().AddDate(0, 0, 1))), hosttest.RSSItem("a"))
	f.SetClock(f.Now().AddDate(0, 0, 20))
	if polls := f.PollsIn(time.Minute); polls != 1 {
		t.Errorf("%d polls on waking", polls)
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "b") // 19 days old, but no archive
}

func TestAnEntryThatReturnsIsNotNew(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"), hosttest.RSSItem("b"))
	f.Publish(hosttest.RSSItem("c"), hosttest.RSSItem("b"))
	f.Refresh()
	f.SetClock(f.Now().AddDate(1, 0, 0))
	f.Publish(hosttest.RSSItem("a"), hosttest.RSSItem("c"))
	if fresh := f.Refresh(); fresh != 0 {
		t.Errorf("%d new entries", fresh)
	}
}

func TestEditsReachOnlyThoseWhoAsk(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("outage", "<description>Investigating</description>"))
	bo := f.User("bo")
	bo.Subscribe(wire.NewSubscription{Source: f.Sub.Source, SubscriptionChange: wire.SubscriptionChange{Edits: new(true)}})
	for _, state := range []string{"Identified", "Resolved", "Resolved"} {
		f.Publish(hosttest.RSSItem("outage", "<description>"+state+"</description>"))
		f.Refresh()
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver)
	hosttest.ExpectTitles(bo, domain.Deliver, "Updated: outage", "Updated: outage")
	if latest := bo.Latest(); latest.Summary != "Resolved" || !latest.Attributes["edited"].Flag {
		t.Errorf("the edit is %+v", latest)
	}
}

func rssItems(n int, name string, more ...string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(hosttest.RSSItem(fmt.Sprint(name, i), more...))
	}
	return all.String()
}

func TestAnArchiveGoesToTheBacklog(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("known"))
	f.Publish(hosttest.RSSItem("today", hosttest.RSSDate(f.Now())), rssItems(50, "old", hosttest.RSSDate(f.Now().AddDate(0, 0, -8))))
	if fresh := f.Refresh(); fresh != 51 {
		t.Errorf("%d new entries", fresh)
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "today")

	f.Publish(rssItems(520, "undated"))
	f.Refresh()
	f.Publish(rssItems(520, "undated"), hosttest.RSSItem("appended"))
	f.Refresh()
	if delivered := hosttest.TitlesWith(f.Ada, domain.Deliver); len(delivered) != 502 || delivered[501] != "appended" {
		t.Errorf("%d were delivered", len(delivered))
	}
}

func TestAWhollyNewDayIsAllDecided(t *testing.T) {
	f := hosttest.FollowSite(t, rssItems(3, "yesterday"))
	f.Publish(rssItems(600, "paper", hosttest.RSSDate(f.Now()), "<dc:creator>Ada Quill, Bo Reed, Cy Moss</dc:creator>"))
	f.Refresh()
	if delivered := hosttest.TitlesWith(f.Ada, domain.Deliver); len(delivered) != 600 {
		t.Errorf("%d were delivered", len(delivered))
	}
	f.Ada.Rate(f.Ada.Latest().ID, domain.Up)
	if counts := f.Ada.Counts("author:bo+reed"); counts.User.Up != 1 {
		t.Errorf("the second author has %+v", counts)
	}
}

const (
	failingNotice = "The feed “Parish news” has been failing for a day"
	backNotice    = "The feed “Parish news” is back"
	goneNotice    = "The feed “Parish news” is gone"
)

func TestAFailingFeedBacksOffAndIsReportedOnce(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	_, hook := f.Ada.Destination(domain.Webhook)
	f.Site.Reply(http.StatusBadGateway, "")
	first := f.PollsIn(23 * time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver)
	second := f.PollsIn(25 * time.Hour)
	if health := f.Current().Health; first > 25 || second < 3 || second > 5 || health.State != wire.StateFailing || !strings.Contains(health.Error, "502") {
		t.Errorf("%d polls on the first day and %d on the second leave %+v", first, second, health)
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver, failingNotice)

	f.Publish(hosttest.RSSItem("a")) // answers 304
	f.Advance(7 * time.Hour)
	hosttest.ExpectTitles(f.Ada, domain.Deliver, failingNotice, backNotice)
	if health := f.Current().Health; f.PollsIn(time.Hour) != 4 || health != (wire.Health{State: wire.StateOK, LastEntry: hosttest.Start}) || len(hook.Delivered()) != 2 {
		t.Errorf("the health is %+v, and %d notices were sent", health, len(hook.Delivered()))
	}
}

func TestBeingOfflineAroundASleepIsNoLongFailure(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Site.Reply(http.StatusBadGateway, "")
	f.Advance(time.Minute)
	f.SetClock(f.Now().AddDate(0, 0, 2))
	f.Advance(time.Minute)
	f.Publish(hosttest.RSSItem("b"), hosttest.RSSItem("a"))
	f.Advance(20 * time.Minute)
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "b")
}

func TestRetryAfterIsHonoured(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Site.Answer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7200")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	if early, late := f.PollsIn(2*time.Hour), f.PollsIn(17*time.Minute); early != 1 || late != 1 {
		t.Errorf("%d polls in the two hours, and %d after", early, late)
	}
}

func TestAGoneFeedWaitsForARefresh(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Site.Reply(http.StatusNotFound, "")
	f.Advance(31 * time.Hour)
	f.Site.Reply(http.StatusGone, "")
	if polls := f.PollsIn(20 * time.Hour); polls != 1 || f.Current().Health.State != wire.StateGone {
		t.Errorf("%d polls leave %+v", polls, f.Current().Health)
	}
	f.Publish(hosttest.RSSItem("a"))
	if f.Refresh(); f.PollsIn(time.Hour) != 4 {
		t.Error("polling did not resume")
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver, failingNotice, goneNotice, backNotice)
}

func TestTheLargestFeedFitsTheTable(t *testing.T) {
	items := make([]string, domain.MaxFeedEntries)
	for i := range items {
		items[i] = hosttest.RSSItem(fmt.Sprint("entry", i), fmt.Sprintf("<guid>%d</guid><description>text</description>", i), hosttest.RSSDate(hosttest.Start))
	}
	f := hosttest.FollowSite(t)
	f.Publish(items...)
	refreshed := hosttest.Call[wire.Refreshed](f.Ada.Caller, http.MethodPost, "/v1/subscriptions/"+f.Sub.ID+"/refresh", nil)
	if refreshed.New != len(items) {
		t.Errorf("%d new entries", refreshed.New)
	}
}
