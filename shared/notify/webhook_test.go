package notify

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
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

// The API writes a history item with encoding/json, and a webhook must get the same.
func FuzzAWebhookGetsWhatEncodingJSONWrites(f *testing.F) {
	f.Add("", 0.0, int64(0))
	f.Add("<b>Grüße</b> & \"日本\" \\ \u2028\x00\b\f\x7f 🙂", 0.1, int64(1_772_366_400_540_000_000))
	f.Add(strings.Repeat("long ", 100)+"\xff\xc3", 1e-7, int64(-1))
	f.Add("a", 1e21, int64(1))
	f.Add("a", math.NaN(), int64(1))
	f.Fuzz(func(t *testing.T, words string, number float64, nanoseconds int64) {
		decided := domain.Alert{
			ID: words, Title: words, Summary: words, Authors: []string{words, ""}, Tags: strings.Fields(words),
			Attributes: map[string]domain.Value{words: domain.Number(number), "b": domain.List(words), "a": domain.Text(words)},
		}
		if nanoseconds != 0 {
			decided.Published = time.Unix(0, nanoseconds)
		}
		factors := []domain.Factor{{Name: words, Weight: float32(number)}}
		decision := domain.Decision{Assessment: &domain.Assessment{Score: float32(number), Features: factors}}
		to := destination(domain.Webhook, "http://127.0.0.1")
		single := alert(NewItem(decided, decision, to, link.Links{Up: words}))
		list := Message{Type: TypeDigest, Heading: words, Items: []Item{single.Items[0], {Title: words, Held: true}}}
		for _, m := range []Message{single, list} {
			got, err := composeWebhook(to, m)
			want, wantErr := json.Marshal(webhookEvent{Type: m.Type, Timestamp: m.Time, Data: webhookData(m)})
			if string(got.body) != string(want) || (err == nil) != (wantErr == nil) {
				t.Errorf("got %s (%v), want %s (%v)", got.body, err, want, wantErr)
			}
		}
	})
}
