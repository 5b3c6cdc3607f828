package simulation

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"feedme/shared/domain"
)

// secret is in the address of every feed and destination, and must reach no log.
const secret = "s3cret-s3cret"

// A site is a feed or a webhook's receiver. No socket is involved.
type site struct {
	url string
	// status, if set, is its answer to everything.
	status   int
	entries  []string
	receipts []receipt
}

// A receipt is a message that a receiver accepted.
type receipt struct {
	id     string
	alerts []string
	// grouped marks a roll-up or a digest, which lists only the best of its alerts.
	grouped bool
	page    string
	sender  *actor
}

func (w *world) site() *site {
	host := fmt.Sprintf("site%d.example", len(w.sites))
	w.sites[host] = &site{url: "https://" + host + "/" + secret}
	return w.sites[host]
}

// RoundTrip implements http.RoundTripper.
func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	s, answer := w.sites[r.URL.Host], httptest.NewRecorder()
	sender, f := w.gate(r.Context(), r.Method == http.MethodPost, r.Method+" "+r.URL.Host+" "+r.Header.Get("Webhook-Id"))
	switch {
	case !f.takesEffect():
	case s.status != 0:
		answer.WriteHeader(s.status)
	case r.Method == http.MethodPost:
		s.receive(r, sender)
	default:
		s.serveFeed(answer, r)
		w.gate(r.Context(), false, "read "+r.URL.Host) // so that an older copy can arrive after a newer one
	}
	if f != "" {
		return nil, errInjected
	}
	response := answer.Result()
	response.Request = r
	return response, nil
}

func (s *site) receive(r *http.Request, sender *actor) {
	var event struct {
		Data struct {
			ID     string
			Alerts []domain.Alert
			Page   string `json:"more_url"`
		}
	}
	if err := json.Unmarshal(must(io.ReadAll(r.Body)), &event); err != nil {
		panic(err)
	}
	got := receipt{id: r.Header.Get("Webhook-Id"), grouped: event.Data.ID == "", page: event.Data.Page, sender: sender}
	for _, alert := range event.Data.Alerts {
		got.alerts = append(got.alerts, alert.ID)
	}
	if !got.grouped {
		got.alerts = []string{event.Data.ID}
	}
	s.receipts = append(s.receipts, got)
}

func (s *site) serveFeed(w http.ResponseWriter, r *http.Request) {
	tag := `"` + domain.HashID(10, s.entries...) + `"`
	if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	fmt.Fprintf(w, `<rss version="2.0"><channel><title>%s</title>`, r.URL.Host)
	for _, title := range s.entries {
		fmt.Fprintf(w, "<item><title>%s</title><guid>%s</guid></item>", title, strings.ReplaceAll(title, " ", "-"))
	}
	fmt.Fprint(w, "</channel></rss>")
}
