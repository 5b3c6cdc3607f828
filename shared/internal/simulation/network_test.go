package simulation

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// secret is in the address of every feed and destination, and must reach no log.
const secret = "s3cret-s3cret"

// A site is a feed or a webhook's receiver. No socket is involved.
type site struct {
	url string
	// status, if set, is its answer to everything.
	status int
	// poison, if set, makes it refuse every message that contains it.
	poison   string
	entries  []string
	receipts []receipt
}

// A receipt is a message that a receiver accepted.
type receipt struct {
	id     string
	alerts []string
	// asked has the held alerts of a webhook's check-in.
	asked []string
	// grouped marks a roll-up or a digest, which lists only the best of its alerts.
	grouped bool
	page    string
	sender  *actor
	// late marks a request that the network held up for longer than a lease. No sender can keep that in order.
	late bool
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
	case f == refuse:
		answer.WriteHeader(http.StatusBadRequest)
	case s.status != 0:
		answer.WriteHeader(s.status)
	case r.Method == http.MethodPost:
		s.receive(answer, r, receipt{sender: sender, late: f == stall})
	default:
		s.serveFeed(answer, r)
		w.gate(r.Context(), false, "read "+r.URL.Host) // so that an older copy can arrive after a newer one
	}
	if f.disturbs() {
		return nil, errInjected
	}
	response := answer.Result()
	response.Request = r
	return response, nil
}

// The links of a message tell what it carries, whatever the service's shape.
var (
	alertLink = regexp.MustCompile(`(?:/r/|"value":")(?:\w+\.){3}(\w+)\.\w+/up`)
	pageLink  = regexp.MustCompile(`/g/[\w.-]+`)
)

func (s *site) receive(w http.ResponseWriter, r *http.Request, got receipt) {
	body := string(must(io.ReadAll(r.Body)))
	if s.poison != "" && strings.Contains(body, s.poison) {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	got.id = r.Header.Get("Webhook-Id")
	got.page = pageLink.FindString(body)
	got.grouped = got.page != ""
	kept, held, _ := strings.Cut(body, `"check_in":`)
	got.alerts = alertsIn(kept)
	got.asked = alertsIn(held)
	s.receipts = append(s.receipts, got)
}

func alertsIn(text string) (alerts []string) {
	for _, match := range alertLink.FindAllStringSubmatch(text, -1) {
		alerts = append(alerts, match[1])
	}
	return slices.Compact(alerts)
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
