package host_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/api"
	"feedme/shared/service"
)

func signedWith(secret string, request hosttest.Request) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	// The library checks the timestamp against the real clock, which is not the test's.
	return err == nil && verifier.VerifyIgnoringTimestamp([]byte(request.Body), request.Header) == nil
}

func TestAWebhookGetsEachAlertSignedAndAtOnce(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.set(service.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.push(300)
	ids := map[string]bool{}
	for _, request := range r.outlet.messages(300) {
		if ids[request.Header.Get("Webhook-Id")] = true; !signedWith(r.outlet.Secret, request) {
			t.Fatalf("not signed: %v", request)
		}
	}
	if len(ids) != 300 {
		t.Errorf("300 alerts have %d ids", len(ids))
	}
	r.App.Advance(10 * time.Minute)
	r.outlet.expectOnce(r.pushed)
}

func TestLinksRateOnPostOnly(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.push(1)
	links := r.outlet.Delivered()[0].Links
	for _, step := range []struct {
		method, link string
		want         domain.Thumb
	}{
		{http.MethodGet, links.Up, domain.Withdrawn},
		{http.MethodHead, links.Down, domain.Withdrawn},
		{http.MethodPost, links.Open, domain.Up},
		{http.MethodPost, links.Down, domain.Down},
		{http.MethodPost, links.Open, domain.Down},
		{http.MethodPost, links.Up, domain.Up},
	} {
		if status, _ := openLink(t, step.method, step.link); status/100 != 2 || r.Latest().Rating != step.want {
			t.Errorf("%s %s answered %d and left the rating at %d", step.method, step.link, status, r.Latest().Rating)
		}
	}
}

func TestReplacingASecretRevokesLinks(t *testing.T) {
	r := newReader(t, domain.Webhook)
	chat := addOutlet(r.User, domain.Slack)
	r.push(1)
	fresh := hosttest.Call[service.Destination](r.Caller, http.MethodPost, r.outlet.path("/secret"), nil)
	r.push(1)
	if second := r.outlet.messages(2)[1]; !signedWith(fresh.Secret, second) || signedWith(r.outlet.Secret, second) {
		t.Error("the old secret still signs")
	}
	chatLink := r.App.URL + thumbUpLink.FindString(chat.Accepted()[0].Body)
	expect := func(link string, want int) {
		t.Helper()
		if status, _ := openLink(t, http.MethodPost, link); status != want {
			t.Errorf("the link answered %d, want %d", status, want)
		}
	}
	expect(r.outlet.Delivered()[0].Links.Up, http.StatusNotFound)
	expect(r.outlet.Delivered()[1].Links.Up, http.StatusOK)
	expect(chatLink, http.StatusOK)
	chat.change(service.DestinationChange{URL: new(chat.URL + "/other")})
	expect(chatLink, http.StatusNotFound)
	r.Do(http.MethodDelete, r.outlet.path(""), nil)
	expect(r.outlet.Delivered()[1].Links.Up, http.StatusNotFound)
}

func TestEachDeliveryIsRetriedOftenInItsFirstMinute(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.outlet.Reply(http.StatusServiceUnavailable, "deploying")
	for range 12 { // the later ones come when the destination has long been failing
		r.push(2)
		r.App.Advance(23 * time.Second)
	}
	r.App.Advance(time.Minute)
	tries, ids := map[string][]time.Time{}, map[string]bool{}
	for _, request := range r.outlet.Requests() {
		title := namedIn(request.Body)[0]
		tries[title], ids[request.Header.Get("Webhook-Id")] = append(tries[title], request.Time), true
	}
	for title, times := range tries {
		for i := 0; times[i].Sub(times[0]) < time.Minute; i++ {
			if i+1 == len(times) || times[i+1].Sub(times[i]) > 10*time.Second {
				t.Fatalf("%s was tried at %v", title, times)
			}
		}
	}
	if len(ids) != len(r.pushed) || r.outlet.state() != service.StateFailing {
		t.Errorf("%d ids for %d alerts, and the state is %s", len(ids), len(r.pushed), r.outlet.state())
	}

	r.outlet.Reply(http.StatusNoContent, "")
	r.App.Advance(3 * time.Minute)
	r.outlet.expectOnce(r.pushed)
	attempts := r.outlet.deliveries()[0].Attempts
	if attempts[0].Answer != "deploying" || attempts[len(attempts)-1].Status != http.StatusNoContent || r.outlet.state() != service.StateOK {
		t.Errorf("attempts %v, state %s", attempts, r.outlet.state())
	}
}

func TestRetryAfterStopsAllSending(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Webhook, domain.Slack} {
		t.Run(string(kind), func(t *testing.T) {
			r := newReader(t, kind)
			r.outlet.Answer(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "150")
				w.WriteHeader(http.StatusTooManyRequests)
			})
			r.push(1)
			r.outlet.Reply(http.StatusOK, "ok")
			r.App.Advance(time.Minute)
			r.push(2)
			r.App.Advance(89 * time.Second)
			r.outlet.messages(0)
			r.App.Advance(time.Minute)
			r.outlet.expectOnce(r.pushed)
		})
	}
}

func TestAnAlertThatIsAlwaysRefusedHoldsUpNoOther(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.outlet.Reply(http.StatusInternalServerError, "")
	r.inbox.Push(api.PushedAlert{Title: "Poison"})
	refused := r.outlet.Requests()[0].Header.Get("Webhook-Id")
	r.outlet.Answer(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Webhook-Id") == refused {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	for range 8 {
		r.App.SetClock(r.App.Now().Add(12 * time.Hour))
		r.App.Advance(time.Minute)
		r.push(1)
		r.outlet.messages(len(r.pushed))
	}
	deliveries := r.outlet.deliveries()
	poison := deliveries[len(deliveries)-1]
	if poison.State != domain.Failed || r.outlet.state() == service.StatePaused {
		t.Fatalf("got %+v, and the destination is %s", poison, r.outlet.state())
	}

	r.outlet.Reply(http.StatusOK, "ok")
	r.Do(http.MethodPost, r.outlet.path("/deliveries/"+poison.Alert+"/resend"), nil)
	r.App.Drain()
	expectSaid(t, r.outlet.messages(9)[8].Body, "Poison")
}

func TestResendRepeatsOneDeliveryUnderItsID(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.push(1)
	r.push(1)
	r.Do(http.MethodPost, r.outlet.path("/deliveries/"+r.outlet.deliveries()[1].Alert+"/resend"), nil)
	r.App.Advance(10 * time.Minute)
	if got := r.outlet.messages(3); got[2].Header.Get("Webhook-Id") != got[0].Header.Get("Webhook-Id") {
		t.Errorf("got %v", got)
	}
	if d := r.outlet.deliveries()[1]; d.State != domain.Sent || len(d.Attempts) != 2 {
		t.Errorf("got %+v", d)
	}
	for _, err := range []error{
		r.Try(http.MethodPost, r.outlet.path("/deliveries/nothing/resend"), nil),
		r.App.User("bo").Try(http.MethodPost, r.outlet.path("/deliveries/"+r.Latest().ID+"/resend"), nil),
	} {
		if !errors.Is(err, domain.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	}
}

func TestATestMessageReportsTheServicesAnswer(t *testing.T) {
	r := newReader(t, domain.Webhook)
	chat := addOutlet(r.User, domain.Slack)
	chat.Reply(http.StatusNotFound, "channel_not_found")
	for o, want := range map[*outlet]service.TestResult{
		&r.outlet: {OK: true, Status: 200, Answer: "ok"},
		&chat:     {Status: 404, Answer: "channel_not_found"},
	} {
		if got := hosttest.Call[service.TestResult](r.Caller, http.MethodPost, o.path("/test"), nil); got != want || len(o.deliveries()) > 0 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if sent := r.outlet.messages(1)[0]; !signedWith(r.outlet.Secret, sent) || slices.Contains([]string{r.outlet.state(), chat.state()}, service.StatePaused) {
		t.Errorf("got %v", sent)
	}
	expectSaid(t, r.outlet.Accepted()[0].Body, `"type":"test"`)
	expectSaid(t, r.outlet.Accepted()[0].Body, `"data":{"summary":"This is a test.`)
}
