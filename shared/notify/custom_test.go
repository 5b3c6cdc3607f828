package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

const routingKey = "0123456789abcdef0123456789abcdef"

func customWith(body string) domain.Destination {
	return domain.Destination{
		Kind:    domain.Custom,
		URL:     "http://127.0.0.1/hook",
		Body:    body,
		Headers: map[string]string{"X-Routing-Key": routingKey},
	}
}

// posted returns the values that a custom destination is sent, by their paths.
func posted(t *testing.T, to domain.Destination, m Message) map[string]string {
	t.Helper()
	fields := map[string]string{}
	result := send(t, to, m, func(_ http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body map[string]any
		if err := json.Unmarshal(raw, &body); err != nil || r.Header.Get("X-Routing-Key") != routingKey {
			t.Errorf("got %s with %v: %v", raw, r.Header, err)
		}
		for name, value := range body {
			fields["."+name] = fmt.Sprint(value)
		}
		walk("", body, func(path, s string) { fields[path] = s })
	})
	if !result.OK {
		t.Fatalf("got %+v", result)
	}
	return fields
}

// outage is a critical alert from monitoring, or its resolution.
func outage(resolved bool) Message {
	firing := domain.Alert{
		ID: "a1", SourceTitle: "Prometheus", Title: `db1 is "down" <b>`, URL: "https://example.org/db1", Resolved: resolved,
		Attributes: map[string]domain.Value{"fingerprint": domain.Text("f00d")},
	}
	links := link.Links{Up: publicBase + "/r/t/up", Down: publicBase + "/r/t/down"}
	return alert(NewItem(firing, domain.Decision{Priority: domain.Critical}, customWith(""), links))
}

func TestTheDocumentedBodies(t *testing.T) {
	page, err := os.ReadFile("../../docs/custom.md")
	if err != nil {
		t.Fatal(err)
	}
	for service, c := range map[string]struct {
		// required must never be empty, as each service's documentation says.
		required           []string
		firing, resolution map[string]string
	}{
		"Gotify": {
			[]string{".message"},
			map[string]string{".priority": "10", ".extras.client::notification.click.url": "https://example.org/db1"},
			map[string]string{".priority": "1"},
		},
		"Apprise": {[]string{".body"}, map[string]string{".type": "failure"}, map[string]string{".type": "success"}},
		"Matrix":  {[]string{".text", ".html"}, map[string]string{".html": `db1 is "down" &lt;b&gt;</a>`}, nil},
		"PagerDuty": {
			[]string{".routing_key", ".event_action", ".payload.summary", ".payload.source", ".payload.severity"},
			map[string]string{".routing_key": routingKey, ".event_action": "trigger", ".dedup_key": "f00d"},
			map[string]string{".event_action": "resolve", ".dedup_key": "f00d"},
		},
	} {
		t.Run(service, func(t *testing.T) {
			body := regexp.MustCompile("(?s)### " + service + ".*?```js\n(.*?)```").FindSubmatch(page)[1]
			to := customWith(string(body))
			if err := Check(to); err != nil {
				t.Fatal(err)
			}
			for _, m := range []Message{outage(false), plain(outage(false)), alert(Item{Title: "A test"}), papers(TypeDigest, 3)} {
				fields := posted(t, to, m)
				for _, path := range c.required {
					if fields[path] == "" {
						t.Errorf("no %s in %v", path, fields)
					}
				}
			}
			for resolved, want := range map[bool]map[string]string{false: c.firing, true: c.resolution} {
				fields := posted(t, to, outage(resolved))
				for path, value := range want {
					expect(t, fields[path], value)
				}
			}
		})
	}
}

func TestABodyIsCheckedWhenSaved(t *testing.T) {
	for body, want := range map[string]string{
		"":                                     "needs a body",
		`{"a": titel}`:                         "titel",
		`{"a": links.upp}`:                     "upp",
		`{"a": title`:                          "not valid",
		`'{"a": title}'`:                       "object or array",
		`{"a": authors[0]}`:                    "only a title",
		`{"a": int(headers["X-Routing-Key"])}`: "[hidden]",
	} {
		err := Check(customWith(body))
		if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestABodyThatFailsOnOneAlertStillSendsItsPlainForm(t *testing.T) {
	to := customWith(`{"title": title, "n": int(attributes.fingerprint ?? "0")}`)
	if got := send(t, to, outage(false), answer(200, "")); !got.Refused || !strings.Contains(got.Problem, "body failed") {
		t.Errorf("got %+v", got)
	}
	expect(t, posted(t, to, plain(outage(false)))[".title"], "db1")
}

func TestAnEchoedHeaderIsHidden(t *testing.T) {
	got := send(t, customWith(exampleBody), outage(false), answer(401, "bad key "+routingKey))
	if got.Answer != "bad key [hidden]" {
		t.Errorf("got %+v", got)
	}
}
