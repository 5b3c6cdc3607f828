package outbox_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestTheHistorySaysWhatBecameOfAnAlert(t *testing.T) {
	daily := func(r *hosttest.Reader) {
		hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	}
	for name, c := range map[string]struct {
		before, after func(*hosttest.Reader)
		state         domain.Stage
		text          string
	}{
		"sent":      {state: domain.StageSent, text: "Sent to “slack” at 12:00."},
		"rolled up": {after: func(r *hosttest.Reader) { r.Push(20); r.App.Advance(time.Minute) }, state: domain.StageSent, text: "in a roll-up"},
		"the pace":  {before: func(r *hosttest.Reader) { r.Push(1) }, state: domain.StageWaiting, text: "About to be sent"},
		"quiet hours": {
			before: func(r *hosttest.Reader) {
				r.Set(wire.SettingsChange{TimeZone: new("Europe/Berlin"), Quiet: &domain.QuietHours{From: "12:00", Until: "14:30"}})
			},
			state: domain.StageWaiting, text: "quiet hours to end. It goes to “slack” at 14:30.",
		},
		"a digest":    {before: daily, state: domain.StageWaiting, text: "daily digest. It goes to “slack” on 3 Mar at 08:00."},
		"in a digest": {before: daily, after: func(r *hosttest.Reader) { r.Until("2026-03-03T09:00:00Z") }, state: domain.StageSent, text: "in the daily digest at 08:0"},
		"the cap": {
			before: func(r *hosttest.Reader) { r.Outlet.Change(wire.DestinationChange{DailyCap: new(1)}); r.Push(1) },
			state:  domain.StageWaiting, text: "Kept back by the daily cap",
		},
		"failing": {before: func(r *hosttest.Reader) { r.Outlet.Reply(http.StatusBadGateway, "") }, state: domain.StageFailing, text: "502"},
		"paused":  {before: func(r *hosttest.Reader) { r.Outlet.Reply(http.StatusGone, "") }, state: domain.StageFailing, text: "tried again at 12:15"},
		"a failing digest": {
			before: daily,
			after:  func(r *hosttest.Reader) { r.Outlet.Reply(http.StatusBadGateway, ""); r.Until("2026-03-03T09:00:00Z") },
			state:  domain.StageFailing, text: "502",
		},
		"removed":        {after: func(r *hosttest.Reader) { r.Do(http.MethodDelete, r.Outlet.Path(""), nil) }, state: domain.StageSent, text: "since been removed"},
		"no destination": {before: func(r *hosttest.Reader) { r.Do(http.MethodDelete, r.Outlet.Path(""), nil) }, state: domain.NoDestination, text: "no destination"},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			if c.before != nil {
				c.before(r)
			}
			r.Push(1)
			if c.after != nil {
				c.after(r)
			}
			history := r.History()
			item := history[slices.IndexFunc(history, func(item domain.Item) bool { return item.Source == r.News.ID })]
			if len(item.Deliveries) != 1 || item.Deliveries[0].State != c.state || item.Verdict != domain.Deliver {
				t.Fatalf("got %+v", item)
			}
			hosttest.ExpectSaid(t, item.Deliveries[0].Text, c.text)
		})
	}
}

func TestNothingIsClaimedOfAHeldOrAnOldAlert(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Rule(`title == "Item 0002"`, domain.Hold)
	r.Push(2)
	r.App.SetClock(r.App.Now().AddDate(0, 0, 31))
	for _, item := range r.History() {
		if len(item.Deliveries) > 0 {
			t.Errorf("got %+v", item)
		}
	}
}

func TestTheListOfDeliveriesHasEachOnceAcrossItsPages(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Push(1)
	r.Push(20)
	r.App.Advance(2 * time.Minute)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.Push(5)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	r.Push(9)

	var titles []string
	states := map[domain.DeliveryState]int{}
	for cursor, more := "", true; more; more = cursor != "" {
		page := hosttest.Call[wire.Page[wire.Delivery]](r.Caller, http.MethodGet, r.Outlet.Path(fmt.Sprint("/deliveries?limit=4&cursor=", cursor)), nil)
		for _, d := range page.Items {
			titles = append(titles, d.Title)
			states[d.State]++
		}
		cursor = page.Next
	}
	if slices.Reverse(titles); !slices.Equal(titles, r.Pushed) || states[domain.Sent] != 21 || states[domain.Pending] != 14 {
		t.Errorf("got %v, in the states %v", titles, states)
	}
}

func TestAnAlertThatIsResentWhileItWaitsGoesOnce(t *testing.T) {
	for _, timing := range []domain.Timing{domain.Instant, domain.Daily} {
		t.Run(string(timing), func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
			hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: &timing})
			r.Push(3)
			r.Do(http.MethodPost, r.Outlet.Path("/deliveries/"+r.Latest().ID+"/resend"), nil)
			r.App.Drain()
			r.Outlet.ExpectOnce(r.Pushed[2:])
			r.Until("2026-03-03T09:00:00Z")
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}
