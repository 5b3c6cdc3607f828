package ingest_test

import (
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// trap is a transport that panics at one path, once it is armed.
type trap struct{ armed atomic.Bool }

func (t *trap) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.armed.Load() && r.URL.Path == "/bad" {
		panic("a bug")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestAPanicInOnePollFailsOnlyThatFeed(t *testing.T) {
	transport := &trap{}
	a := hosttest.New(t, func(c *host.Config) {
		c.Client = &http.Client{Transport: transport}
		c.Log = slog.New(slog.DiscardHandler)
	})
	ada := a.User("ada")
	site := a.Receiver()
	site.Answer(hosttest.RSSHandler(hosttest.RSSItem("old")))
	bad := ada.Subscribe(wire.NewSubscription{URL: site.URL + "/bad"})
	ada.Subscribe(wire.NewSubscription{URL: site.URL + "/good"})

	transport.armed.Store(true)
	site.Answer(hosttest.RSSHandler(hosttest.RSSItem("new"), hosttest.RSSItem("old")))
	a.Advance(20 * time.Minute)

	if title := ada.Latest().Title; title != "new" {
		t.Errorf("the other feed's latest is %q", title)
	}
	health := hosttest.Call[wire.Subscription](ada.Caller, http.MethodGet, "/v1/subscriptions/"+bad.ID, nil).Health
	if health.State != wire.StateFailing || !strings.Contains(health.Error, "operator's log") {
		t.Errorf("the feed's health is %+v", health)
	}
}
