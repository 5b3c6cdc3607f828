package host_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service"
)

func TestAFeedIsPolledOnScheduleOnceForTheTeam(t *testing.T) {
	f := followSite(t, rssItem("old", rssDate(hosttest.Start.Add(-2*time.Hour))), rssItem("latest", rssDate(hosttest.Start)))
	bo := f.User("bo")
	bo.Subscribe(service.NewSubscription{URL: f.site.URL + "/feed"})
	_, hook := f.ada.Destination(domain.Webhook)
	f.Advance(time.Minute)

	f.publish(rssItem("second"), rssItem("first"), rssItem("latest"))
	if polls := f.pollsIn(time.Hour); polls != 4 || len(hook.Delivered()) != 2 || f.site.Requests()[len(f.site.Requests())-1].Status != http.StatusNotModified {
		t.Errorf("%d polls in an hour made %d deliveries", polls, len(hook.Delivered()))
	}
	expectTitles(f.ada, domain.Backlog, "old", "latest")
	expectTitles(f.ada, domain.Deliver, "first", "second")
	expectTitles(bo, domain.Deliver, "latest", "first", "second")

	f.ada.Do(http.MethodDelete, "/v1/subscriptions/"+f.sub.ID, nil)
	bo.Do(http.MethodDelete, "/v1/subscriptions/"+bo.ID+f.sub.Source, nil)
	if polls := f.pollsIn(time.Hour); polls != 0 {
		t.Errorf("a feed that nobody follows was polled %d times", polls)
	}
}

func TestAnUnchangedFeedCostsNoWrite(t *testing.T) {
	f := followSite(t, rssItem("a"))
	requests := 0
	f.site.Answer(func(w http.ResponseWriter, r *http.Request) {
		requests++
		rssHandler(rssItem("a", fmt.Sprintf("<guid>%d</guid>", requests)))(w, r)
	})
	for range 5 { // it takes a few to see that the ETag is useless
		f.refresh()
	}
	before := f.Table.Usage().WriteUnits
	if fresh := f.refresh(); fresh != 0 || f.Table.Usage().WriteUnits != before {
		t.Errorf("%d new entries and %v write units", fresh, f.Table.Usage().WriteUnits-before)
	}
}

func TestIntervalAndCacheHint(t *testing.T) {
	f := followSite(t, "<ttl>1440</ttl>", rssItem("a"))
	f.Advance(time.Minute)
	hinted := f.pollsIn(3 * time.Hour)
	f.ada.Do(http.MethodPatch, "/v1/subscriptions/"+f.sub.ID, service.SubscriptionChange{Interval: new(5)})
	if chosen := f.pollsIn(time.Hour); hinted != 3 || chosen != 12 {
		t.Errorf("%d polls in three hours by the hint, and %d in one by the interval", hinted, chosen)
	}
}

func TestWakingPollsWhatFellDue(t *testing.T) {
	f := followSite(t, rssItem("a"))
	f.Advance(time.Minute)
	f.publish(rssItem("b", rssDate(f.Now().AddDate(0, 0, 1))), rssItem("a"))
	f.SetClock(f.Now().AddDate(0, 0, 20))
	if polls := f.pollsIn(time.Minute); polls != 1 {
		t.Errorf("%d polls on waking", polls)
	}
	expectTitles(f.ada, domain.Deliver, "b") // 19 days old, but no archive
}

func TestAnEntryThatReturnsIsNotNew(t *testing.T) {
	f := followSite(t, rssItem("a"), rssItem("b"))
	f.publish(rssItem("c"), rssItem("b"))
	f.refresh()
	f.SetClock(f.Now().AddDate(1, 0, 0))
	f.publish(rssItem("a"), rssItem("c"))
	if fresh := f.refresh(); fresh != 0 {
		t.Errorf("%d new entries", fresh)
	}
}

func TestEditsReachOnlyThoseWhoAsk(t *testing.T) {
	f := followSite(t, rssItem("outage", "<description>Investigating</description>"))
	bo := f.User("bo")
	bo.Subscribe(service.NewSubscription{Source: f.sub.Source, SubscriptionChange: service.SubscriptionChange{Edits: new(true)}})
	for _, state := range []string{"Identified", "Resolved", "Resolved"} {
		f.publish(rssItem("outage", "<description>"+state+"</description>"))
		f.refresh()
	}
	expectTitles(f.ada, domain.Deliver)
	expectTitles(bo, domain.Deliver, "Updated: outage", "Updated: outage")
	if latest := bo.Latest(); latest.Summary != "Resolved" || !latest.Attributes["edited"].Flag {
		t.Errorf("the edit is %+v", latest)
	}
}

func rssItems(n int, name string, more ...string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(rssItem(fmt.Sprint(name, i), more...))
	}
	return all.String()
}

func TestAnArchiveGoesToTheBacklog(t *testing.T) {
	f := followSite(t, rssItem("known"))
	f.publish(rssItem("today", rssDate(f.Now())), rssItems(50, "old", rssDate(f.Now().AddDate(0, 0, -8))))
	if fresh := f.refresh(); fresh != 51 {
		t.Errorf("%d new entries", fresh)
	}
	expectTitles(f.ada, domain.Deliver, "today")

	f.publish(rssItems(520, "undated"))
	f.refresh()
	f.publish(rssItems(520, "undated"), rssItem("appended"))
	f.refresh()
	if delivered := titlesWith(f.ada, domain.Deliver); len(delivered) != 502 || delivered[501] != "appended" {
		t.Errorf("%d were delivered", len(delivered))
	}
}

func TestAWhollyNewDayIsAllDecided(t *testing.T) {
	f := followSite(t, rssItems(3, "yesterday"))
	f.publish(rssItems(600, "paper", rssDate(f.Now()), "<dc:creator>Ada Quill, Bo Reed, Cy Moss</dc:creator>"))
	f.refresh()
	if delivered := titlesWith(f.ada, domain.Deliver); len(delivered) != 600 {
		t.Errorf("%d were delivered", len(delivered))
	}
	f.ada.Rate(f.ada.Latest().ID, domain.Up)
	if counts := f.ada.Counts("author:bo+reed"); counts.User.Up != 1 {
		t.Errorf("the second author has %+v", counts)
	}
}

const (
	failingNotice = "The feed “Parish news” has been failing for a day"
	backNotice    = "The feed “Parish news” is back"
	goneNotice    = "The feed “Parish news” is gone"
)

func TestAFailingFeedBacksOffAndIsReportedOnce(t *testing.T) {
	f := followSite(t, rssItem("a"))
	_, hook := f.ada.Destination(domain.Webhook)
	f.site.Reply(http.StatusBadGateway, "")
	first := f.pollsIn(23 * time.Hour)
	expectTitles(f.ada, domain.Deliver)
	second := f.pollsIn(25 * time.Hour)
	if health := f.current().Health; first > 25 || second < 3 || second > 5 || health.State != service.StateFailing || !strings.Contains(health.Error, "502") {
		t.Errorf("%d polls on the first day and %d on the second leave %+v", first, second, health)
	}
	expectTitles(f.ada, domain.Deliver, failingNotice)

	f.publish(rssItem("a")) // answers 304
	f.Advance(7 * time.Hour)
	expectTitles(f.ada, domain.Deliver, failingNotice, backNotice)
	if health := f.current().Health; f.pollsIn(time.Hour) != 4 || health != (service.Health{State: service.StateOK, LastEntry: hosttest.Start}) || len(hook.Delivered()) != 2 {
		t.Errorf("the health is %+v, and %d notices were sent", health, len(hook.Delivered()))
	}
}

func TestBeingOfflineAroundASleepIsNoLongFailure(t *testing.T) {
	f := followSite(t, rssItem("a"))
	f.site.Reply(http.StatusBadGateway, "")
	f.Advance(time.Minute)
	f.SetClock(f.Now().AddDate(0, 0, 2))
	f.Advance(time.Minute)
	f.publish(rssItem("b"), rssItem("a"))
	f.Advance(20 * time.Minute)
	expectTitles(f.ada, domain.Deliver, "b")
}

func TestRetryAfterIsHonoured(t *testing.T) {
	f := followSite(t, rssItem("a"))
	f.site.Answer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7200")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	if early, late := f.pollsIn(2*time.Hour), f.pollsIn(17*time.Minute); early != 1 || late != 1 {
		t.Errorf("%d polls in the two hours, and %d after", early, late)
	}
}

func TestAGoneFeedWaitsForARefresh(t *testing.T) {
	f := followSite(t, rssItem("a"))
	f.site.Reply(http.StatusNotFound, "")
	f.Advance(31 * time.Hour)
	f.site.Reply(http.StatusGone, "")
	if polls := f.pollsIn(20 * time.Hour); polls != 1 || f.current().Health.State != service.StateGone {
		t.Errorf("%d polls leave %+v", polls, f.current().Health)
	}
	f.publish(rssItem("a"))
	if f.refresh(); f.pollsIn(time.Hour) != 4 {
		t.Error("polling did not resume")
	}
	expectTitles(f.ada, domain.Deliver, failingNotice, goneNotice, backNotice)
}

func TestTheLargestFeedFitsTheTable(t *testing.T) {
	items := make([]string, domain.MaxFeedEntries)
	for i := range items {
		items[i] = rssItem(fmt.Sprint("entry", i), fmt.Sprintf("<guid>%d</guid><description>text</description>", i), rssDate(hosttest.Start))
	}
	f := followSite(t)
	f.publish(items...)
	refreshed := hosttest.Call[service.Refreshed](f.ada.Caller, http.MethodPost, "/v1/subscriptions/"+f.sub.ID+"/refresh", nil)
	if refreshed.New != len(items) {
		t.Errorf("%d new entries", refreshed.New)
	}
}
