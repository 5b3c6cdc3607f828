package classify_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func addPager(r *hosttest.Reader) hosttest.Outlet {
	pager := hosttest.AddOutlet(r.User, domain.Webhook)
	pager.Change(wire.DestinationChange{RoutedOnly: new(true)})
	return pager
}

func (f feed) goAway() {
	f.site.Reply(http.StatusGone, "")
	_ = f.user.Try(http.MethodPost, "/v1/subscriptions/"+f.sub.ID+"/refresh", nil) // it fails, as it should
	f.user.App.Advance(time.Minute)
}

func TestARoutedOnlyDestinationGetsOnlyWhatNamesIt(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	pager := addPager(r)
	r.Do(http.MethodPost, "/v1/rules",
		wire.RuleChange{When: new(`title == "Item 0002"`), Action: new(domain.Deliver), Destinations: &[]string{pager.ID}})
	r.Push(3)
	follow(r.User, "Gazette", wire.SubscriptionChange{}).goAway()

	pager.Messages(1)
	pager.ExpectOnce([]string{"Item 0002"})
	r.Outlet.ExpectOnce([]string{"Item 0001", "Item 0003"})
	hosttest.ExpectSaid(t, r.Outlet.Messages(3)[2].Body, "is gone")
}

func TestANoticeAboutAFeedFollowsEachUsersRouteAndName(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	pager := addPager(r)
	gazette := follow(r.User, "Ada's paper", wire.SubscriptionChange{Destinations: &[]string{pager.ID}})
	bo := r.App.User("bo")
	toBo := hosttest.AddOutlet(bo, domain.Webhook)
	bo.Subscribe(wire.NewSubscription{Source: gazette.sub.Source, SubscriptionChange: wire.SubscriptionChange{Title: new("Bo's paper")}})
	gazette.goAway()

	r.Outlet.Messages(0)
	hosttest.ExpectSaid(t, pager.Messages(1)[0].Body, "“Ada's paper” is gone")
	hosttest.ExpectSaid(t, toBo.Messages(1)[0].Body, "“Bo's paper” is gone")
}

func TestANoticeAboutAFeedFollowsARuleThatRoutesTheWholeFeed(t *testing.T) {
	for _, when := range []string{`is(source, "Jobs")`, `source == "Jobs"`, `has(source, "jobs")`, `"private" in topics`} {
		t.Run(when, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Webhook)
			phone := hosttest.AddOutlet(r.User, domain.Webhook)
			jobs := follow(r.User, "Jobs", wire.SubscriptionChange{Topics: &[]string{"private"}})
			r.Do(http.MethodPost, "/v1/rules",
				wire.RuleChange{When: new(when), Action: new(domain.Deliver), Destinations: &[]string{phone.ID}})
			jobs.goAway()

			r.Outlet.Messages(0)
			hosttest.ExpectSaid(t, phone.Messages(1)[0].Body, "“Jobs” is gone")
		})
	}
}
