package notify

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"feedme/shared/domain"
)

func TestWebhookIsSigned(t *testing.T) {
	d := domain.Destination{Kind: domain.Webhook, URL: "http://127.0.0.1/hook", Secret: NewSecret()}
	verifier, err := standardwebhooks.NewWebhook(d.Secret)
	if err != nil {
		t.Fatal(err)
	}
	list := digest(func(*Item) {})
	list.Items = list.Items[:2]
	for want, m := range map[string]Message{
		`{"type":"alert.delivered","timestamp":"2026-03-01T12:00:00Z","data":{"n":1}}`: alert(item(publicBase, 1)),
		`{"type":"test","timestamp":"2026-03-01T12:00:00Z","data":{"title":"Hello"}}`:  {ID: "m3", Type: TypeTest, Time: now, Items: []Item{{Title: "Hello"}}},
		`{"type":"alerts.digest","timestamp":"2026-03-01T12:00:00Z","data":{"alerts":[{"n":0},{"n":1}],` +
			`"heading":"Your digest","held":0,"more":30,"more_url":"https://feedme.example.org/g/all"}}`: list,
	} {
		got := send(t, d, m, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if err := verifier.VerifyIgnoringTimestamp(body, r.Header); err != nil || string(body) != want {
				t.Errorf("got %s, %v", body, err)
			}
			if r.Header.Get("webhook-id") != m.ID || r.Header.Get("webhook-timestamp") != strconv.FormatInt(now.Unix(), 10) {
				t.Errorf("headers %v", r.Header)
			}
		})
		if !got.OK {
			t.Errorf("got %+v", got)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RemoteAddr+strings.Repeat(" ", 20_000))
	}))
	defer server.Close()
	sender, d := NewSender(server.Client(), Relay{}, time.Now), destination(domain.Webhook, server.URL)
	if first, second := sender.Send(t.Context(), d, alert(Item{})), sender.Send(t.Context(), d, alert(Item{})); !first.OK || first != second {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func BenchmarkWebhook(b *testing.B) {
	server := httptest.NewServer(answer(http.StatusOK, "ok"))
	defer server.Close()
	sender, d, m := NewSender(server.Client(), Relay{}, time.Now), destination(domain.Webhook, server.URL), alert(item(publicBase, 1))
	m.Items[0].Data = json.RawMessage(`{"summary":"` + strings.Repeat("x", 1000) + `"}`)
	b.ReportAllocs()
	for b.Loop() {
		if got := sender.Send(b.Context(), d, m); !got.OK {
			b.Fatal(got)
		}
	}
}

func TestASignatureIsDatedWhenItsMessageIsSent(t *testing.T) {
	var timestamp string
	client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		timestamp = r.Header.Get("webhook-timestamp")
		return httptest.NewRecorder().Result(), nil
	})}
	clock := now
	try := NewSender(client, Relay{}, func() time.Time { return clock }).Prepare(destination(domain.Webhook, "http://127.0.0.1"), alert(Item{}))
	clock = now.Add(time.Hour)
	if got := try(t.Context()); !got.OK || timestamp != strconv.FormatInt(clock.Unix(), 10) {
		t.Errorf("got %+v, dated %s", got, timestamp)
	}
}
