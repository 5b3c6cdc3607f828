package outbox_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func countGivenUp(o hosttest.Outlet) int {
	return len(slices.DeleteFunc(o.Deliveries(), func(d wire.Delivery) bool { return d.State != domain.Failed }))
}

func TestATestOrANoticeThatPassesGivesNothingUp(t *testing.T) {
	for name, pass := range map[string]func(*hosttest.Reader){
		"a test": func(r *hosttest.Reader) { r.Do(http.MethodPost, r.Outlet.Path("/test"), nil) },
		"a notice": func(r *hosttest.Reader) {
			other := hosttest.AddOutlet(r.User, domain.Webhook)
			other.Reply(http.StatusGone, "")
			builds := hosttest.UnfilteredInbox(r.User, "builds")
			hosttest.ChangeFollowing(r.User, builds, wire.SubscriptionChange{Destinations: &[]string{other.ID}})
			builds.Push(wire.PushedAlert{Title: "Build failed"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			r.Outlet.RefuseSaying("Item")
			r.Push(1)
			r.App.Advance(time.Minute)
			pass(r)
			r.App.Advance(3 * time.Minute)
			r.Outlet.Messages(1)
			if n, state := countGivenUp(r.Outlet), r.Outlet.State(); n > 0 || state != wire.StateFailing {
				t.Errorf("%d alerts were given up, and the destination is %s", n, state)
			}
		})
	}
}

func TestWhatWasGivenUpGoesAgain(t *testing.T) {
	for name, mend := range map[string]func(*hosttest.Reader){
		"on request": func(r *hosttest.Reader) { r.Do(http.MethodPost, r.Outlet.Path("/resend"), nil) },
		"to a new address": func(r *hosttest.Reader) {
			r.Outlet.Change(wire.DestinationChange{URL: new(r.Outlet.URL + "/new")})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			r.Outlet.RefuseSaying("Item")
			r.Push(2)
			r.App.Advance(10 * time.Second)
			r.News.Push(wire.PushedAlert{Title: "Harmless"})
			r.App.Advance(time.Minute)
			if n := countGivenUp(r.Outlet); n != 2 {
				t.Fatalf("%d alerts were given up", n)
			}
			r.Outlet.Reply(http.StatusOK, "ok")
			mend(r)
			r.App.Advance(time.Minute)
			r.Outlet.ExpectOnce(r.Pushed)
			if n, harmless := countGivenUp(r.Outlet), saying(r.Outlet, "Harmless"); n > 0 || len(harmless) != 1 {
				t.Errorf("%d are still given up, and the other alert came %d times", n, len(harmless))
			}
		})
	}
}

func TestAFailedTestShowsUntilSomethingGetsThrough(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.Reply(http.StatusForbidden, "no")
	r.Do(http.MethodPost, r.Outlet.Path("/test"), nil)
	r.App.Advance(time.Minute)
	if d := hosttest.Call[wire.Destination](r.Caller, http.MethodGet, r.Outlet.Path(""), nil); d.State != wire.StateFailing || !d.FailedTest {
		t.Fatalf("got %+v", d)
	}
	r.Outlet.Reply(http.StatusOK, "ok")
	r.Push(1)
	if state := r.Outlet.State(); state != wire.StateOK {
		t.Errorf("after an alert got through it is %s", state)
	}
}
