package outbox_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func signedWith(secret string, request hosttest.Request) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	// The library checks the timestamp against the real clock, which is not the test's.
	return err == nil && verifier.VerifyIgnoringTimestamp([]byte(request.Body), request.Header) == nil
}

func TestAWebhookGetsEachAlertSignedAndAtOnce(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.Push(300)
	ids := map[string]bool{}
	for _, request := range r.Outlet.Messages(300) {
		if ids[request.Header.Get("Webhook-Id")] = true; !signedWith(r.Outlet.Secret, request) {
			t.Fatalf("not signed: %v", request)
		}
	}
	if len(ids) != 300 {
		t.Errorf("300 alerts have %d ids", len(ids))
	}
	r.App.Advance(10 * time.Minute)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestLinksRateOnPostOnly(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Push(1)
	links := r.Outlet.Delivered()[0].Links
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
		if status, _ := hosttest.OpenLink(t, step.method, step.link); status/100 != 2 || r.Latest().Rating != step.want {
			t.Errorf("%s %s answered %d and left the rating at %d", step.method, step.link, status, r.Latest().Rating)
		}
	}
}

func TestReplacingASecretRevokesLinks(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	chat := hosttest.AddOutlet(r.User, domain.Slack)
	r.Push(1)
	fresh := hosttest.Call[wire.Destination](r.Caller, http.MethodPost, r.Outlet.Path("/secret"), nil)
	r.Push(1)
	if second := r.Outlet.Messages(2)[1]; !signedWith(fresh.Secret, second) || signedWith(r.Outlet.Secret, second) {
		t.Error("the old secret still signs")
	}
	chatLink := r.App.URL + hosttest.ThumbUpLink.FindString(chat.Accepted()[0].Body)
	expect := func(link string, want int) {
		t.Helper()
		if status, _ := hosttest.OpenLink(t, http.MethodPost, link); status != want {
			t.Errorf("the link answered %d, want %d", status, want)
		}
	}
	expect(r.Outlet.Delivered()[0].Links.Up, http.StatusNotFound)
	expect(r.Outlet.Delivered()[1].Links.Up, http.StatusOK)
	expect(chatLink, http.StatusOK)
	chat.Change(wire.DestinationChange{URL: new(chat.URL + "/other")})
	expect(chatLink, http.StatusNotFound)
	r.Do(http.MethodDelete, r.Outlet.Path(""), nil)
	expect(r.Outlet.Delivered()[1].Links.Up, http.StatusNotFound)
}

func TestEachDeliveryIsRetriedOftenInItsFirstMinute(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Outlet.Reply(http.StatusServiceUnavailable, "deploying")
	for range 12 { // the later ones come when the destination has long been failing
		r.Push(2)
		r.App.Advance(23 * time.Second)
	}
	r.App.Advance(time.Minute)
	tries, ids := map[string][]time.Time{}, map[string]bool{}
	for _, request := range r.Outlet.Requests() {
		title := hosttest.NamedIn(request.Body)[0]
		tries[title], ids[request.Header.Get("Webhook-Id")] = append(tries[title], request.Time), true
	}
	for title, times := range tries {
		for i := 0; times[i].Sub(times[0]) < time.Minute; i++ {
			if i+1 == len(times) || times[i+1].Sub(times[i]) > 10*time.Second {
				t.Fatalf("%s was tried at %v", title, times)
			}
		}
	}
	if len(ids) != len(r.Pushed) || r.Outlet.State() != wire.StateFailing {
		t.Errorf("%d ids for %d alerts, and the state is %s", len(ids), len(r.Pushed), r.Outlet.State())
	}

	r.Outlet.Reply(http.StatusNoContent, "")
	r.App.Advance(3 * time.Minute)
	r.Outlet.ExpectOnce(r.Pushed)
	attempts := r.Outlet.Deliveries()[0].Attempts
	if attempts[0].Answer != "deploying" || attempts[len(attempts)-1].Status != http.StatusNoContent || r.Outlet.State() != wire.StateOK {
		t.Errorf("attempts %v, state %s", attempts, r.Outlet.State())
	}
}

func TestRetryAfterStopsAllSending(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Webhook, domain.Slack} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			r.Outlet.Answer(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "150")
				w.WriteHeader(http.StatusTooManyRequests)
			})
			r.Push(1)
			r.Outlet.Reply(http.StatusOK, "ok")
			r.App.Advance(time.Minute)
			r.Push(2)
			r.App.Advance(89 * time.Second)
			r.Outlet.Messages(0)
			r.App.Advance(time.Minute)
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}

func TestAnAlertThatIsAlwaysRefusedHoldsUpNoOther(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Outlet.Reply(http.StatusInternalServerError, "")
	r.News.Push(wire.PushedAlert{Title: "Poison"})
	refused := r.Outlet.Requests()[0].Header.Get("Webhook-Id")
	r.Outlet.Answer(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Webhook-Id") == refused {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	for range 8 {
		r.App.SetClock(r.App.Now().Add(12 * time.Hour))
		r.App.Advance(time.Minute)
		r.Push(1)
	}
	r.Outlet.ExpectOnce(r.Pushed)
	if told := saying(r.Outlet, "1 alert could not be sent"); len(told) != 1 {
		t.Errorf("the user was told %d times", len(told))
	}
	deliveries := r.Outlet.Deliveries()
	poison := deliveries[len(deliveries)-1]
	if poison.State != domain.Failed || r.Outlet.State() == wire.StatePaused {
		t.Fatalf("got %+v, and the destination is %s", poison, r.Outlet.State())
	}

	r.Outlet.Reply(http.StatusOK, "ok")
	r.Do(http.MethodPost, r.Outlet.Path("/deliveries/"+poison.Alert+"/resend"), nil)
	r.App.Drain()
	hosttest.ExpectSaid(t, r.Outlet.Messages(10)[9].Body, "Poison")
}

func TestResendRepeatsOneDeliveryUnderItsID(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Push(1)
	r.Push(1)
	r.Do(http.MethodPost, r.Outlet.Path("/deliveries/"+r.Outlet.Deliveries()[1].Alert+"/resend"), nil)
	r.App.Advance(10 * time.Minute)
	if got := r.Outlet.Messages(3); got[2].Header.Get("Webhook-Id") != got[0].Header.Get("Webhook-Id") {
		t.Errorf("got %v", got)
	}
	if d := r.Outlet.Deliveries()[1]; d.State != domain.Sent || len(d.Attempts) != 2 {
		t.Errorf("got %+v", d)
	}
	for _, err := range []error{
		r.Try(http.MethodPost, r.Outlet.Path("/deliveries/nothing/resend"), nil),
		r.App.User("bo").Try(http.MethodPost, r.Outlet.Path("/deliveries/"+r.Latest().ID+"/resend"), nil),
	} {
		if !errors.Is(err, domain.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	}
}

func TestATestMessageReportsTheServicesAnswer(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	chat := hosttest.AddOutlet(r.User, domain.Slack)
	chat.Reply(http.StatusNotFound, "channel_not_found")
	for o, want := range map[*hosttest.Outlet]wire.TestResult{
		&r.Outlet: {OK: true, Status: 200, Answer: "ok"},
		&chat:     {Status: 404, Answer: "channel_not_found"},
	} {
		if got := hosttest.Call[wire.TestResult](r.Caller, http.MethodPost, o.Path("/test"), nil); got.OK != want.OK || got.Status != want.Status || got.Answer != want.Answer || len(o.Deliveries()) > 0 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if sent := r.Outlet.Messages(1)[0]; !signedWith(r.Outlet.Secret, sent) || slices.Contains([]string{r.Outlet.State(), chat.State()}, wire.StatePaused) {
		t.Errorf("got %v", sent)
	}
	hosttest.ExpectSaid(t, r.Outlet.Accepted()[0].Body, `"type":"test"`)
	hosttest.ExpectSaid(t, r.Outlet.Accepted()[0].Body, `"data":{"summary":"This is a test.`)
}

func TestACustomBodyReadsTheTopicsAndTheUsersClock(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	custom := r.App.Receiver()
	r.Do(http.MethodPost, "/v1/destinations", map[string]string{"kind": "custom", "url": custom.URL, "body": `[topics, hour]`})
	r.Set(wire.SettingsChange{TimeZone: new("Asia/Tokyo")})
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Topics: &[]string{"ops"}})
	r.Push(1)
	hosttest.ExpectSaid(t, custom.Accepted()[0].Body, `[["ops"],21]`)
}
