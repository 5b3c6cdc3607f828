package outbox_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

func TestAPausedDestinationResumesWhenAProbeOrATestGetsThrough(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Slack, domain.Webhook} {
		for name, mend := range map[string]func(*hosttest.Reader){
			"probe": func(r *hosttest.Reader) { r.Doze(7*time.Hour, time.Hour) },
			"test": func(r *hosttest.Reader) {
				r.Do(http.MethodPost, r.Outlet.Path("/test"), nil)
				r.App.Advance(time.Minute)
			},
		} {
			t.Run(fmt.Sprint(kind, "/", name), func(t *testing.T) {
				r := hosttest.NewReader(t, kind)
				other := hosttest.AddOutlet(r.User, domain.Ntfy)
				r.Outlet.Reply(http.StatusGone, "")
				r.Push(30)
				r.Doze(48*time.Hour, time.Hour)
				if tries := len(r.Outlet.Requests()); r.Outlet.State() != wire.StatePaused || tries > 200 {
					t.Fatalf("after %d tries the destination is %s", tries, r.Outlet.State())
				}
				r.Outlet.Reply(http.StatusOK, "ok")
				mend(r)
				r.Outlet.ExpectOnce(r.Pushed)
				if notices := hosttest.PauseNotices(other); r.Outlet.State() != wire.StateOK || len(notices) != 1 {
					t.Errorf("the destination is %s, after %d notices", r.Outlet.State(), len(notices))
				}
			})
		}
	}
}

const warning = "Urgent alerts are not reaching"

func TestAFailingPagerIsReportedAfter15Minutes(t *testing.T) {
	r := hosttest.NewReader(t, domain.Ntfy)
	other := hosttest.AddOutlet(r.User, domain.Slack)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "12:10", Until: "18:00"}})
	r.Outlet.Reply(http.StatusBadGateway, "")
	r.PushOperational("DiskFull")
	r.App.Advance(14 * time.Minute)
	if early := saying(other, warning); len(early) > 0 {
		t.Fatalf("got %v", early)
	}
	r.App.Advance(2 * time.Minute)
	r.Doze(3*time.Hour, 15*time.Minute)
	told := saying(other, warning)
	if len(told) != 1 || told[0].Time.After(hosttest.Start.Add(16*time.Minute)) {
		t.Fatalf("got %v", told)
	}
	hosttest.ExpectSaid(t, told[0].Body, "502", "/destinations/"+r.Outlet.ID)
}

func TestADestinationWithoutUrgentAlertsIsNotReported(t *testing.T) {
	r := hosttest.NewReader(t, domain.Ntfy)
	other := hosttest.AddOutlet(r.User, domain.Slack)
	r.Outlet.Reply(http.StatusBadGateway, "")
	r.Push(1)
	r.App.Advance(30 * time.Minute)
	other.Messages(1)
}

func TestAChannelsTroubleGoesToItsManagersOrElseTheAdmins(t *testing.T) {
	t.Parallel()
	a := hosttest.New(t)
	admin, manager := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.User("grace")
	toAdmin, toManager := hosttest.AddOutlet(admin, domain.Slack), hosttest.AddOutlet(manager, domain.Slack)
	made := hosttest.Call[wire.User](admin.Caller, http.MethodPost, "/v1/users",
		wire.NewUser{Name: "ops", Channel: true, Managers: []string{"grace"}})
	channel := admin
	channel.Client.As = made.ID
	inbox := hosttest.UnfilteredInbox(channel, "builds")
	breakAChat := func() {
		hosttest.AddOutlet(channel, domain.Discord).Reply(http.StatusGone, "")
		inbox.Push(wire.PushedAlert{Title: "Build failed"})
		a.Advance(time.Minute)
	}

	breakAChat()
	hosttest.ExpectSaid(t, toManager.Messages(1)[0].Body, "of ops are paused", "/as/"+made.ID)
	toAdmin.Messages(0)

	a.Operator.Do(http.MethodDelete, "/v1/users/"+manager.ID, nil)
	breakAChat()
	hosttest.ExpectSaid(t, toAdmin.Messages(1)[0].Body, "of ops are paused")
}

// loseMessages drops every message on the deliver queue that is due within a minute.
func loseMessages(a *hosttest.App) (lost int) {
	a.SetClock(a.Now().Add(time.Minute))
	for message, ok := a.Queues.Take(queue.Deliver); ok; message, ok = a.Queues.Take(queue.Deliver) {
		a.Queues.Done(message)
		lost++
	}
	return lost
}

func TestALostMessageCostsOnlyTime(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", wire.PushedAlert{Title: "Item 0000"})
	batch, _ := r.App.Queues.Take(queue.Classify)
	r.App.Must(r.App.Pipeline.Handle(t.Context(), queue.Classify, batch.Body))
	r.App.Queues.Done(batch)
	firstTry := loseMessages(r.App)

	r.Outlet.Reply(http.StatusServiceUnavailable, "")
	r.Push(1)
	r.Outlet.Reply(http.StatusOK, "ok")
	if retry := loseMessages(r.App); firstTry != 1 || retry != 1 {
		t.Fatalf("lost %d and %d messages", firstTry, retry)
	}
	r.App.Advance(6 * time.Minute)
	r.Outlet.ExpectOnce([]string{"Item 0000", "Item 0001"})
}

// The receiver changes the destination itself, so that the change falls in the middle of a flood.
func TestAChangeTakesEffectInAFlood(t *testing.T) {
	for name, c := range map[string]struct {
		method, path string
		moved        int
	}{
		"a new address": {http.MethodPatch, "", 90},
		"a deletion":    {http.MethodDelete, "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Webhook)
			next, answered := r.App.Receiver(), 0
			r.Outlet.Answer(func(http.ResponseWriter, *http.Request) {
				if answered++; answered == 10 {
					r.Do(c.method, r.Outlet.Path(c.path), wire.DestinationChange{URL: &next.URL})
					r.App.SetClock(r.App.Now().Add(time.Second))
				}
			})
			r.Push(90)
			r.App.Advance(time.Minute)
			old := len(r.Outlet.Accepted())
			if old > 18 || c.moved > 0 && old+len(next.Accepted()) != c.moved { // eight may be under way
				t.Errorf("%d went the old way, and %d the new", old, len(next.Accepted()))
			}
		})
	}
}

func TestAWorkerThatIsStoppedLeavesAHangingSendUnblamed(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	ctx, stop := context.WithCancel(t.Context())
	r.Outlet.Answer(func(w http.ResponseWriter, request *http.Request) {
		stop()
		<-request.Context().Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", wire.PushedAlert{Title: "Item 0000"})
	batch, _ := r.App.Queues.Take(queue.Classify)
	r.App.Must(r.App.Pipeline.Handle(t.Context(), queue.Classify, batch.Body))
	r.App.Queues.Done(batch)
	wake, _ := r.App.Queues.Take(queue.Deliver)
	if err := r.App.Pipeline.Handle(ctx, queue.Deliver, wake.Body); err == nil || r.Outlet.State() == wire.StateFailing {
		t.Fatalf("the worker returned %v, and the destination is %s", err, r.Outlet.State())
	}
	r.Outlet.Reply(http.StatusOK, "ok")
	r.App.Must(r.App.Pipeline.Jobs.Resume(t.Context())) // as at the next start
	r.App.Drain()
	r.Outlet.ExpectOnce([]string{"Item 0000"})
}

func TestALongPauseIsToldOnce(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	other := hosttest.AddOutlet(r.User, domain.Webhook)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Destinations: &[]string{r.Outlet.ID}})
	r.Outlet.Reply(http.StatusGone, "")
	r.Push(3)
	r.App.Advance(time.Minute)
	r.App.SetClock(r.App.Now().AddDate(0, 0, domain.DefaultHistoryDays+1))
	r.App.Advance(time.Minute)
	hosttest.ExpectSaid(t, other.Messages(1)[0].Body, "for as long as your history")
	if d := r.Outlet.Deliveries(); len(d) != 3 || d[0].State != domain.Failed {
		t.Errorf("got %+v", d)
	}
}
