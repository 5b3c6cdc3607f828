package outbox_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// saying returns the accepted messages that contain some words.
func saying(o hosttest.Outlet, words string) []hosttest.Request {
	return slices.DeleteFunc(o.Accepted(), func(r hosttest.Request) bool { return !strings.Contains(r.Body, words) })
}

func deliveryOf(t *testing.T, o hosttest.Outlet, title string) wire.Delivery {
	t.Helper()
	all := o.Deliveries()
	i := slices.IndexFunc(all, func(d wire.Delivery) bool { return d.Title == title })
	if i < 0 {
		t.Fatalf("%q has no delivery among %+v", title, all)
	}
	return all[i]
}

func TestAChatThatRefusesEverythingLosesNothing(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnauthorized} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Mattermost)
			r.Push(1)
			r.App.Advance(time.Minute)
			r.Outlet.Reply(status, "<html>a proxy's page</html>")
			for range 14 {
				r.Push(1)
				r.App.Advance(2 * time.Minute)
			}
			if state := r.Outlet.State(); state != wire.StateFailing {
				t.Errorf("the destination is %s", state)
			}
			r.Outlet.Reply(http.StatusOK, "ok")
			r.App.Advance(20 * time.Minute)
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}

func TestAMessageIsGivenUpOnlyOnceOthersGetThroughAndItsPlainFormDoesNot(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.RefuseSaying("Poison")
	r.News.Push(wire.PushedAlert{Title: "Poison"})
	r.App.Advance(4 * time.Minute)
	if poison := deliveryOf(t, r.Outlet, "Poison"); poison.State != domain.Pending {
		t.Fatalf("with nothing to compare it with, it is %+v", poison)
	}

	r.Push(1)
	r.App.Advance(5 * time.Second)
	r.Outlet.ExpectOnce(r.Pushed) // the backoff was for the other one
	r.App.Advance(time.Minute)
	poison := deliveryOf(t, r.Outlet, "Poison")
	if poison.State != domain.Failed || !poison.Attempts[len(poison.Attempts)-1].Plain {
		t.Errorf("got %+v", poison)
	}
	if told := saying(r.Outlet, "1 alert could not be sent"); len(told) != 1 || r.Outlet.State() != wire.StateOK {
		t.Errorf("the user was told %d times, and the destination is %s", len(told), r.Outlet.State())
	}
}

func TestARefusedMessageArrivesInPlainForm(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.RefuseSaying(`"blocks"`)
	r.Push(1)
	r.App.Advance(10 * time.Second)
	if d := r.Outlet.Deliveries()[0]; d.State != domain.Sent || len(d.Attempts) != 3 || !d.Attempts[2].Plain {
		t.Errorf("got %+v", d)
	}
}

func TestARefusedListGoesAsItsLinkAlone(t *testing.T) {
	for _, timing := range []domain.Timing{domain.Instant, domain.Daily} {
		t.Run(string(timing), func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01"}})
			hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: &timing})
			r.Outlet.RefuseSaying("Item 0001")
			r.Push(20)
			r.App.Advance(2 * time.Minute)
			if bare := r.Outlet.Messages(1)[0].Body; len(hosttest.NamedIn(bare)) > 0 {
				t.Errorf("got %s", bare)
			}
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}

func TestAListIsWholeAfterAnOutage(t *testing.T) {
	for _, timing := range []domain.Timing{domain.Instant, domain.Daily} {
		for _, seconds := range []time.Duration{2, 8, 13, 18, 100, 300, 400} {
			t.Run(string(timing), func(t *testing.T) {
				r := hosttest.NewReader(t, domain.Slack)
				r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01"}})
				hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: &timing})
				r.Outlet.Reply(http.StatusBadRequest, "<html>a proxy's page</html>")
				r.Push(20)
				if timing == domain.Daily {
					r.App.Advance(time.Minute)
				}
				r.App.Advance(seconds * time.Second)
				r.Outlet.Reply(http.StatusOK, "ok")
				r.App.Advance(5 * time.Minute)
				if list := r.Outlet.Messages(1)[0].Body; len(hosttest.NamedIn(list)) == 0 {
					t.Errorf("after %d s, the list names no alert: %s", seconds, list)
				}
			})
		}
	}
}

func TestANoticeThatIsRefusedCausesNoOther(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Outlet.RefuseSaying("could not")
	r.News.Push(wire.PushedAlert{Title: "It could not be worse"})
	for range 5 {
		r.Push(1)
		r.App.Advance(time.Minute)
	}
	if all := r.Outlet.Deliveries(); len(all) != 7 {
		t.Errorf("want five alerts, the refused one and one notice; got %+v", all)
	}
}
