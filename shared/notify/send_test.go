package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"feedme/shared/domain"
)

const (
	token      = "s3cr3tT0kenOfThePath"
	publicBase = "https://feedme.example.org"
)

var now = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

func destination(kind domain.DestinationKind, origin string) domain.Destination {
	to := domain.Destination{
		Kind:   kind,
		URL:    origin + "/hooks/" + token + "?sig=a%2Fsignature%2Bvalue",
		ChatID: "-100",
		Secret: "whsec_c2lnbmluZy1zZWNyZXQtb2YtdGhlLXRlc3Q=",
	}
	if kind == domain.Custom {
		to.Body = exampleBody
	}
	return to
}

func item(base string, n int) Item {
	signed := fmt.Sprintf("%s/r/%0100d/", base, n)
	return Item{
		Title: fmt.Sprint("Headline ", n), URL: fmt.Sprint("https://example.org/a/", n), Source: "Daily Planet", Authors: []string{"Ada Byron"},
		Summary: "What happened", Reason: "Your rule matched",
		Up: signed + "up", Down: signed + "down", Open: signed + "open", Data: json.RawMessage(fmt.Sprintf(`{"n":%d}`, n)),
	}
}

func alert(item Item) Message {
	return Message{ID: "m1", Type: TypeDelivered, Time: now, Items: []Item{item}}
}

// digest has ten alerts, five that were held, and 30 more.
func digest(change func(*Item)) Message {
	m := Message{ID: "m2", Type: TypeDigest, Time: now, Heading: "Your digest", More: 30, MoreURL: publicBase + "/g/all"}
	for n := range 15 {
		m.Items = append(m.Items, item(publicBase, n))
		m.Items[n].Held = n >= 10
		change(&m.Items[n])
	}
	return m
}

func plain(m Message) Message {
	m.Plain = true
	return m
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// send answers in memory.
func send(t *testing.T, d domain.Destination, m Message, handler http.HandlerFunc) Result {
	client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		handler(w, r)
		return w.Result(), nil
	})}
	return NewSender(client, Relay{}, func() time.Time { return now }).Send(t.Context(), d, m)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// eachKind runs a test for each kind that posts.
func eachKind(t *testing.T, test func(*testing.T, domain.Destination)) {
	for _, kind := range kinds {
		if !kind.Collected && kind.Name != domain.Email {
			t.Run(string(kind.Name), func(t *testing.T) { test(t, destination(kind.Name, "http://127.0.0.1")) })
		}
	}
}

func TestStatuses(t *testing.T) {
	eachKind(t, func(t *testing.T, d domain.Destination) {
		refuses := d.Kind != domain.Webhook
		for status, want := range map[int]Result{
			200: {OK: true}, 202: {OK: true}, 204: {OK: true}, 408: {}, 500: {}, 503: {},
			400: {Refused: refuses}, 413: {Refused: refuses}, 401: {}, 403: {}, 404: {}, 410: {Dead: true},
		} {
			got := send(t, d, alert(item(publicBase, 1)), answer(status, "its own\n\x1bwords"))
			want.Status = status
			want.Answer = "its own words"
			if !want.OK {
				want.Problem = fmt.Sprintf("%s (%d: its own words)", explain(status).what, status)
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	})
}

func TestAProxysErrorPageIsNotQuoted(t *testing.T) {
	got := send(t, destination(domain.Slack, "http://127.0.0.1"), alert(Item{}), answer(502, "<html><head>…"))
	if want := "the service has a fault of its own (502: Bad Gateway)"; got.Problem != want {
		t.Errorf("got %q, want %q", got.Problem, want)
	}
}

func TestServicesOwnAnswers(t *testing.T) {
	for _, c := range []struct {
		kind   domain.DestinationKind
		status int
		body   string
		want   Result
	}{
		{domain.Slack, 400, "invalid_blocks", Result{Refused: true}},
		{domain.Slack, 403, "invalid_token", Result{Dead: true}},
		{domain.Slack, 404, "no_service", Result{Dead: true}},
		{domain.Discord, 429, `{"retry_after": 1.5}`, Result{RetryAfter: 1500 * time.Millisecond}},
		{domain.Discord, 429, `{"retry_after": 1e300}`, Result{RetryAfter: 24 * time.Hour}},
		{domain.Discord, 400, `{"code": 220001}`, Result{Dead: true}},
		{domain.Discord, 404, `{"message": "Unknown Webhook", "code": 10015}`, Result{Dead: true}},
		{domain.Teams, 400, `{"error":{"code":"WorkflowTriggerIsNotEnabled"}}`, Result{Dead: true}},
		{domain.GoogleChat, 400, `{"error":{"message":"API key not valid."}}`, Result{Dead: true}},
		{domain.GoogleChat, 400, `{"error":{"message":"Invalid JSON payload. Unexpected token."}}`, Result{Refused: true}},
		{domain.Mattermost, 400, `{"id":"web.incoming_webhook.invalid.app_error"}`, Result{Refused: true}},
		{domain.Mattermost, 404, "404 page not found", Result{}},
		{domain.Telegram, 429, `{"parameters":{"retry_after":7}}`, Result{RetryAfter: 7 * time.Second}},
		{domain.Telegram, 400, `{"description":"Bad Request: chat not found"}`, Result{Dead: true}},
		{domain.Telegram, 400, `{"parameters":{"migrate_to_chat_id":-1002}}`, Result{Dead: true}},
		{domain.Ntfy, 429, `{"code":42901}`, Result{RetryAfter: 5 * time.Second}},
		{domain.Ntfy, 429, `{"code":42908}`, Result{RetryAfter: time.Hour}},
	} {
		result := send(t, destination(c.kind, "http://127.0.0.1"), alert(Item{}), answer(c.status, c.body))
		if got := meaning(result); got != c.want {
			t.Errorf("%s %s: got %+v, want %+v", c.kind, c.body, got, c.want)
		}
	}
}

// meaning is a result without its words.
func meaning(r Result) Result {
	return Result{OK: r.OK, RetryAfter: r.RetryAfter, Dead: r.Dead, Refused: r.Refused}
}

func TestRetryAfter(t *testing.T) {
	eachKind(t, func(t *testing.T, d domain.Destination) {
		got := send(t, d, alert(Item{}), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "30")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if want := (Result{RetryAfter: 30 * time.Second}); meaning(got) != want {
			t.Errorf("got %+v", got)
		}
	})
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	eachKind(t, func(t *testing.T, d domain.Destination) {
		calls := 0
		got := send(t, d, alert(Item{}), func(w http.ResponseWriter, r *http.Request) {
			calls++
			http.Redirect(w, r, "/login", http.StatusFound)
		})
		if got.OK || calls != 1 || !strings.Contains(got.Problem, "redirects") {
			t.Errorf("%d calls, %+v", calls, got)
		}
	})
}

func TestAnswersHoldNoSecret(t *testing.T) {
	eachKind(t, func(t *testing.T, d domain.Destination) {
		d.URL = strings.Replace(d.URL, "//", "//ada:passw0rd@", 1)
		echoes := []string{d.URL, strings.ReplaceAll(d.URL, "/", `\/`), "sig a/signature+value", d.Secret, strings.Repeat("x", 190) + token}
		failing := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) { return nil, errors.New("no route to " + r.URL.String()) })}
		results := []Result{NewSender(failing, Relay{}, time.Now).Send(t.Context(), d, alert(Item{}))}
		for _, echo := range echoes {
			results = append(results, send(t, d, alert(Item{}), answer(500, echo+strings.Repeat("\nand so on", 100))))
		}
		for _, got := range results {
			for _, secret := range []string{token[:6], "signature", "passw0rd", "c2lnbm"} {
				if got.Answer == "" || strings.Contains(got.Answer+got.Problem, secret) || len([]rune(got.Answer)) > answerLength {
					t.Errorf("answer %q", got.Answer)
				}
			}
		}
	})
}

func TestSendGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		})}
		start := time.Now()
		got := NewSender(silent, Relay{}, time.Now).Send(t.Context(), destination(domain.Slack, "http://127.0.0.1"), alert(Item{}))
		if time.Since(start) != 15*time.Second || got.OK || got.Dead || got.Refused || got.Answer == "" {
			t.Errorf("after %v: %+v", time.Since(start), got)
		}
	})
}

func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		kind      domain.DestinationKind
		url, want string
	}{
		{domain.Teams, "http://127.0.0.1:443/invoke?sp=%2Ftriggers%2Fmanual&api-version=1", "http://127.0.0.1:443/invoke?sp=%2Ftriggers%2Fmanual&api-version=1"},
		{domain.Discord, "http://127.0.0.1/w?thread_id=5&wait=false", "http://127.0.0.1/w?thread_id=5&wait=true&with_components=true"},
		{domain.Ntfy, "http://127.0.0.1/news", "http://127.0.0.1/"},
		{domain.Ntfy, "http://ada:pw@127.0.0.1/ntfy/news/?auth=x", "http://ada:pw@127.0.0.1/ntfy/?auth=x"},
	} {
		post, err := KindOf(c.kind).request(domain.Destination{URL: c.url}, alert(Item{}))
		if err != nil || post.url != c.want || c.kind == domain.Ntfy && !strings.Contains(string(post.body), `"topic":"news"`) {
			t.Errorf("%s: posts %s to %s, %v", c.url, post.body, post.url, err)
		}
	}
}
