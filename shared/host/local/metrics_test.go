package local

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"feedme/shared/client"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// idle is a server on loopback whose queues are worked only by drain.
type idle struct {
	*Server
	t                      *testing.T
	operator, user, sender client.Client
	pushPath               string
}

func openIdle(t *testing.T, data string) *idle {
	server, err := Open(t.Context(), Config{Data: data, OperatorToken: "operator", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(server.withMetrics(server.Handler))
	t.Cleanup(func() {
		front.Close()
		_ = server.Close() // some tests have closed it
	})
	return &idle{Server: server, t: t, operator: client.Client{BaseURL: front.URL, Token: "operator"}}
}

func post[Out any](t *testing.T, c client.Client, path string, in any) Out {
	t.Helper()
	out, err := client.Call[Out](t.Context(), c, http.MethodPost, path, in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// followInbox gives the server a user who follows an inbox.
func (s *idle) followInbox() {
	s.user, s.sender = s.operator, s.operator
	s.user.Token = post[wire.User](s.t, s.operator, "/v1/users", wire.NewUser{Name: "Ada"}).Token
	inbox := post[wire.Inbox](s.t, s.user, "/v1/inboxes", wire.Named{Name: "builds"})
	post[client.None](s.t, s.user, "/v1/subscriptions", wire.NewSubscription{Source: inbox.ID})
	s.sender.Token, s.pushPath = inbox.Token, "/v1/inboxes/"+inbox.ID+"/alerts"
}

func (s *idle) drain() {
	for message, ok := s.queues.Take(queue.Classify); ok; message, ok = s.queues.Take(queue.Classify) {
		s.handle(s.t.Context(), message)
	}
}

func TestMetricsAreForTheOperatorAlone(t *testing.T) {
	s := openIdle(t, t.TempDir())
	s.followInbox()
	post[client.None](t, s.sender, s.pushPath, map[string]string{"title": "Decided"})
	s.drain()
	post[client.None](t, s.sender, s.pushPath, map[string]string{"title": "Waiting"})

	shown, err := s.operator.Raw(t.Context(), http.MethodGet, "/metrics", nil)
	for _, want := range []string{
		`feedme_decisions_total{outcome="deliver"} 1`,
		`feedme_deliveries_total{outcome="failed"} 0`,
		`feedme_queue_messages{queue="classify",state="waiting"} 1`,
		`feedme_step_duration_seconds_count{outcome="succeeded",step="classify"} 1`,
		`feedme_http_requests_total{code="202"} 2`,
		"\nfeedme_stored_bytes ", "\ngo_goroutines ",
	} {
		if !strings.Contains(string(shown), want) {
			t.Errorf("no %s (%v)", want, err)
		}
	}
	for _, token := range []string{"", "wrong", s.user.Token, s.sender.Token} {
		if _, err := (client.Client{BaseURL: s.operator.BaseURL, Token: token}).Raw(t.Context(), http.MethodGet, "/metrics", nil); err == nil {
			t.Errorf("the token %q reads the metrics", token)
		}
	}
}
