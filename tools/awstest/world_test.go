//go:build aws

package awstest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
	"feedme/tools/template"
)

func call[Out any](s *stack, token, method, path string, in any) Out {
	s.Helper()
	out, err := client.Call[Out](s.Context(), client.Client{BaseURL: s.url, Token: token}, method, path, in)
	if err != nil {
		s.Fatalf("%s %s: %v\n%s", method, path, err, s.functions["api"].logged())
	}
	return out
}

func (s *stack) user(name string) wire.User {
	return call[wire.User](s, template.LocalToken, http.MethodPost, "/v1/users", wire.NewUser{Name: name})
}

func (s *stack) history(user wire.User) []domain.Item {
	return call[wire.Page[domain.Item]](s, user.Token, http.MethodGet, "/v1/alerts", nil).Items
}

func (s *stack) counts(user wire.User, feature string) wire.Counts {
	return call[wire.Counts](s, user.Token, http.MethodGet, "/v1/model/counts?feature="+feature, nil)
}

// world is a feed, a webhook and a chat service.
type world struct {
	url string

	mu        sync.Mutex
	entries   string
	delivered []hosttest.Delivered
	chats     map[string][]string
}

func newWorld(t *testing.T) *world {
	o := &world{chats: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		defer o.mu.Unlock()
		var event struct{ Data hosttest.Delivered }
		switch {
		case r.URL.Path == "/feed":
			fmt.Fprintf(w, `<rss version="2.0"><channel><title>Builds</title>%s</channel></rss>`, o.entries)
		case r.URL.Path == "/hook" && json.Unmarshal(readAll(r.Body), &event) == nil:
			o.delivered = append(o.delivered, event.Data)
		case strings.HasPrefix(r.URL.Path, "/chat/"):
			o.chats[r.URL.Path] = append(o.chats[r.URL.Path], string(readAll(r.Body)))
			fmt.Fprint(w, "ok")
		default:
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(server.Close)
	o.url = server.URL
	return o
}

func (o *world) publish(title string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.entries = fmt.Sprintf(`<item><guid>%s</guid><title>%[1]s</title><author>bot</author></item>`, title) + o.entries
}

// chat returns all that was posted to a path.
func (o *world) chat(path string) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.chats[path]
}

// only returns the one delivery since it was last called.
func (o *world) only(s *stack, title string) hosttest.Delivered {
	s.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	got := o.delivered
	if o.delivered = nil; len(got) != 1 || !strings.Contains(got[0].Title, title) {
		s.Fatalf("want %q delivered once, got %+v", title, got)
	}
	return got[0]
}

func (s *stack) webhook(user wire.User, url string) wire.Destination {
	request := wire.NewDestination{Kind: domain.Webhook}
	request.URL = &url
	return call[wire.Destination](s, user.Token, http.MethodPost, "/v1/destinations", request)
}

func (s *stack) open(method, link string) {
	s.Helper()
	_, err := client.Client{BaseURL: link}.Raw(s.Context(), method, "", nil)
	must(s.T, err)
}

// feedme runs the command line as the operator.
func (s *stack) feedme(args ...string) string {
	s.Helper()
	return run(s.T, append(offline(s.T, s.endpoint, "test"), "FEEDME_URL="+s.url, "FEEDME_OPERATOR_TOKEN="+template.LocalToken), "bin/feedme", args...)
}
