package outbox_test

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestAThreeDayOutage(t *testing.T) {
	for kind, afterResume := range map[domain.DestinationKind]int{domain.Slack: 1, domain.Webhook: 45} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			other := hosttest.AddOutlet(r.User, domain.Ntfy)
			r.Outlet.Reply(http.StatusBadGateway, "upstream is down")
			for range 3 {
				r.Push(13)
				r.Doze(24*time.Hour-time.Minute, 30*time.Minute)
			}
			if state := r.Outlet.State(); state != wire.StateFailing || len(hosttest.PauseNotices(other)) > 0 {
				t.Fatalf("before 72 hours the destination is %s", state)
			}
			r.App.Advance(20 * time.Minute)
			if state := r.Outlet.State(); state != wire.StatePaused || len(hosttest.PauseNotices(other)) != 1 {
				t.Fatalf("after 72 hours the destination is %s, with %d notices", state, len(hosttest.PauseNotices(other)))
			}
			hosttest.ExpectSaid(t, hosttest.PauseNotices(other)[0].Body, r.Outlet.Name, "upstream is down")

			tries := len(r.Outlet.Requests())
			r.Outlet.Reply(http.StatusOK, "ok")
			r.Push(6)
			r.App.Advance(time.Hour) // the next probe is hours away
			if len(r.Outlet.Requests()) != tries || tries > 2000 {
				t.Errorf("%d tries before the pause, %d after", tries, len(r.Outlet.Requests()))
			}
			resumed := hosttest.Call[wire.Destination](r.Caller, http.MethodPost, r.Outlet.Path("/resume"), nil)
			r.App.Advance(time.Hour)
			r.Outlet.Messages(afterResume)
			r.Outlet.ExpectOnce(r.Pushed)
			other.ExpectOnce(r.Pushed)
			if resumed.State != wire.StateUntested || r.Outlet.State() != wire.StateOK {
				t.Errorf("resumed as %s, now %s", resumed.State, r.Outlet.State())
			}
		})
	}
}

func TestAShortOutageEndsInOneRollUp(t *testing.T) {
	r := hosttest.NewReader(t, domain.Discord)
	r.Outlet.Reply(http.StatusInternalServerError, "")
	for range 4 {
		r.Push(1)
		r.App.Advance(15 * time.Minute)
	}
	r.Outlet.Reply(http.StatusOK, "{}")
	r.App.Advance(16 * time.Minute)
	r.Outlet.Messages(1)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestAMachineThatSleptPausesNothing(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.Reply(http.StatusServiceUnavailable, "")
	r.Push(1)
	r.App.SetClock(r.App.Now().Add(4 * 24 * time.Hour))
	r.App.Advance(time.Minute)
	r.Outlet.Reply(http.StatusOK, "ok")
	r.App.Advance(16 * time.Minute)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestARevokedDestinationPausesAtOnceAndANewURLResumesIt(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	other := hosttest.AddOutlet(r.User, domain.Webhook)
	r.Outlet.Reply(http.StatusNotFound, "no_service")
	r.Push(30)
	r.App.Advance(10 * time.Minute)
	if len(r.Outlet.Requests()) != 1 || r.Outlet.State() != wire.StatePaused || len(hosttest.PauseNotices(other)) != 1 {
		t.Fatalf("%d tries, state %s, %d notices", len(r.Outlet.Requests()), r.Outlet.State(), len(hosttest.PauseNotices(other)))
	}
	r.Outlet.Receiver = r.App.Receiver()
	r.Outlet.Change(wire.DestinationChange{URL: &r.Outlet.URL})
	r.App.Advance(10 * time.Minute)
	r.Outlet.Messages(1)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestAnAlertThatLeftTheHistoryFailsVisibly(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.Reply(http.StatusGone, "channel_is_archived")
	r.Push(25)
	r.App.SetClock(r.App.Now().AddDate(0, 0, domain.DefaultHistoryDays+1))
	r.Outlet.Reply(http.StatusOK, "ok")
	fresh := r.Push(2)
	r.Do(http.MethodPost, r.Outlet.Path("/resume"), nil)
	r.App.Advance(time.Minute)
	r.Outlet.ExpectOnce(fresh)
	failed := slices.DeleteFunc(r.Outlet.Deliveries(), func(d wire.Delivery) bool { return d.State != domain.Failed })
	if len(failed) != 25 || len(saying(r.Outlet, "25 alerts could not be sent")) != 1 {
		t.Errorf("%d deliveries failed, and the user got %v", len(failed), r.Outlet.Accepted())
	}
}

func TestASlowDestinationDelaysNoOther(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	slow := hosttest.AddOutlet(r.User, domain.Webhook)
	entered, proceed := make(chan struct{}, 2), make(chan struct{})
	slow.Answer(func(http.ResponseWriter, *http.Request) {
		entered <- struct{}{}
		<-proceed
	})
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Destinations: &[]string{slow.ID}})
	var worker sync.WaitGroup
	worker.Go(func() { r.News.Push(wire.PushedAlert{Title: "Item 0000"}) })
	<-entered

	// This goroutine is the second worker. It finds the slow outbox leased, and leaves a request there.
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Destinations: &[]string{}})
	r.Push(1)
	r.Outlet.ExpectOnce(r.Pushed)
	close(proceed)
	worker.Wait()
	slow.Messages(2)
	r.App.Advance(2 * time.Minute)
	slow.ExpectOnce([]string{"Item 0000", "Item 0001"})
}
