package host_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/api"
	"feedme/shared/service"
)

func pauseNotices(o outlet) (notices []hosttest.Request) {
	for _, message := range o.Accepted() {
		if strings.Contains(message.Body, "are paused") {
			notices = append(notices, message)
		}
	}
	return notices
}

func TestAThreeDayOutage(t *testing.T) {
	for kind, afterResume := range map[domain.DestinationKind]int{domain.Slack: 1, domain.Webhook: 45} {
		t.Run(string(kind), func(t *testing.T) {
			r := newReader(t, kind)
			other := addOutlet(r.User, domain.Ntfy)
			r.outlet.Reply(http.StatusBadGateway, "upstream is down")
			for range 3 {
				r.push(13)
				r.doze(24*time.Hour-time.Minute, 30*time.Minute)
			}
			if state := r.outlet.state(); state != service.StateFailing || len(pauseNotices(other)) > 0 {
				t.Fatalf("before 72 hours the destination is %s", state)
			}
			r.App.Advance(20 * time.Minute)
			if state := r.outlet.state(); state != service.StatePaused || len(pauseNotices(other)) != 1 {
				t.Fatalf("after 72 hours the destination is %s, with %d notices", state, len(pauseNotices(other)))
			}
			expectSaid(t, pauseNotices(other)[0].Body, r.outlet.Name, "upstream is down")

			tries := len(r.outlet.Requests())
			r.outlet.Reply(http.StatusOK, "ok")
			r.push(6)
			r.App.Advance(time.Hour)
			if len(r.outlet.Requests()) != tries || tries > 2000 {
				t.Errorf("%d tries before the pause, %d after", tries, len(r.outlet.Requests()))
			}
			resumed := hosttest.Call[service.Destination](r.Caller, http.MethodPost, r.outlet.path("/resume"), nil)
			r.App.Advance(time.Hour)
			r.outlet.messages(afterResume)
			r.outlet.expectOnce(r.pushed)
			other.expectOnce(r.pushed)
			if resumed.State != service.StateOK || r.outlet.state() != service.StateOK {
				t.Errorf("resumed as %s, now %s", resumed.State, r.outlet.state())
			}
		})
	}
}

func TestAShortOutageEndsInOneRollUp(t *testing.T) {
	r := newReader(t, domain.Discord)
	r.outlet.Reply(http.StatusInternalServerError, "")
	for range 4 {
		r.push(1)
		r.App.Advance(15 * time.Minute)
	}
	r.outlet.Reply(http.StatusOK, "{}")
	r.App.Advance(16 * time.Minute)
	r.outlet.messages(1)
	r.outlet.expectOnce(r.pushed)
}

func TestAMachineThatSleptPausesNothing(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.outlet.Reply(http.StatusServiceUnavailable, "")
	r.push(1)
	r.App.SetClock(r.App.Now().Add(4 * 24 * time.Hour))
	r.App.Advance(time.Minute)
	r.outlet.Reply(http.StatusOK, "ok")
	r.App.Advance(16 * time.Minute)
	r.outlet.expectOnce(r.pushed)
}

func TestARevokedDestinationPausesAtOnceAndANewURLResumesIt(t *testing.T) {
	r := newReader(t, domain.Slack)
	other := addOutlet(r.User, domain.Webhook)
	r.outlet.Reply(http.StatusNotFound, "no_service")
	r.push(30)
	r.App.Advance(10 * time.Minute)
	if len(r.outlet.Requests()) != 1 || r.outlet.state() != service.StatePaused || len(pauseNotices(other)) != 1 {
		t.Fatalf("%d tries, state %s, %d notices", len(r.outlet.Requests()), r.outlet.state(), len(pauseNotices(other)))
	}
	r.outlet.Receiver = r.App.Receiver()
	r.outlet.change(service.DestinationChange{URL: &r.outlet.URL})
	r.App.Advance(10 * time.Minute)
	r.outlet.messages(1)
	r.outlet.expectOnce(r.pushed)
}

func TestARefusedMessageHoldsUpNoOther(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.outlet.Reply(http.StatusBadRequest, "invalid_payload")
	r.inbox.Push(api.PushedAlert{Title: "Poison"})
	r.outlet.Reply(http.StatusOK, "ok")
	r.push(1)
	r.App.Advance(2 * time.Minute)
	if poison := r.outlet.deliveries()[1]; poison.State != domain.Failed || poison.Attempts[0].Answer != "invalid_payload" {
		t.Errorf("got %+v", poison)
	}

	r.outlet.Reply(http.StatusBadRequest, "invalid_payload")
	r.push(20)
	r.outlet.Reply(http.StatusOK, "ok")
	r.App.Advance(time.Minute)
	if bare := r.outlet.messages(2)[1].Body; len(namedIn(bare)) > 0 {
		t.Errorf("a refused list was sent again as it was: %s", bare)
	}
	r.outlet.expectOnce(r.pushed)
}

func TestAnAlertThatLeftTheHistoryFailsVisibly(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.outlet.Reply(http.StatusGone, "channel_is_archived")
	r.push(25)
	r.App.SetClock(r.App.Now().AddDate(0, 0, domain.DefaultHistoryDays+1))
	r.outlet.Reply(http.StatusOK, "ok")
	fresh := r.push(2)
	r.Do(http.MethodPost, r.outlet.path("/resume"), nil)
	r.App.Advance(time.Minute)
	r.outlet.expectOnce(fresh)
	for _, d := range r.outlet.deliveries()[2:] {
		if d.State != domain.Failed {
			t.Fatalf("got %+v", d)
		}
	}
}

func TestASlowDestinationDelaysNoOther(t *testing.T) {
	r := newReader(t, domain.Webhook)
	slow := addOutlet(r.User, domain.Webhook)
	entered, proceed := make(chan struct{}, 2), make(chan struct{})
	slow.Answer(func(http.ResponseWriter, *http.Request) {
		entered <- struct{}{}
		<-proceed
	})
	changeFollowing(r.User, r.inbox, service.SubscriptionChange{Destinations: &[]string{slow.ID}})
	var worker sync.WaitGroup
	worker.Go(func() { r.inbox.Push(api.PushedAlert{Title: "Item 0000"}) })
	<-entered

	// This goroutine is the second worker. It finds the slow outbox leased, and leaves a request there.
	changeFollowing(r.User, r.inbox, service.SubscriptionChange{Destinations: &[]string{}})
	r.push(1)
	r.outlet.expectOnce(r.pushed)
	close(proceed)
	worker.Wait()
	slow.messages(2)
	r.App.Advance(2 * time.Minute)
	slow.expectOnce([]string{"Item 0000", "Item 0001"})
}
