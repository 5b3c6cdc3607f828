package hosttest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

// Receiver is a loopback server that records what it is sent. It stands for a destination or a feed.
type Receiver struct {
	URL string

	mu       sync.Mutex
	answer   http.HandlerFunc
	requests []Request
}

// Request is one that a Receiver got.
type Request struct {
	Time   time.Time
	Header http.Header
	Body   string
	// Status is what the receiver answered.
	Status int
}

// Receiver starts a receiver that answers 200.
func (a *App) Receiver() *Receiver {
	r := &Receiver{}
	r.Reply(http.StatusOK, "ok")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // a short body fails the test's own checks
		request.Body = io.NopCloser(bytes.NewReader(body))
		r.mu.Lock()
		defer r.mu.Unlock()
		recorded := &statusWriter{w, http.StatusOK}
		r.answer(recorded, request)
		r.requests = append(r.requests, Request{a.Now(), request.Header, string(body), recorded.status})
	}))
	a.T.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Answer sets how later requests are answered.
func (r *Receiver) Answer(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Reply sets a fixed answer.
func (r *Receiver) Reply(status int, body string) {
	r.Answer(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the caller has gone
	})
}

// RefuseSaying answers 400 to the requests that contain some words, and 200 to the others.
func (r *Receiver) RefuseSaying(words string) {
	r.Answer(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // it is in memory
		if bytes.Contains(body, []byte(words)) {
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		}
	})
}

// Requests returns every request so far.
func (r *Receiver) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// Accepted returns the requests that were answered with success.
func (r *Receiver) Accepted() []Request {
	return slices.DeleteFunc(r.Requests(), func(request Request) bool { return request.Status >= http.StatusMultipleChoices })
}

// Delivered is the data of a webhook's request.
type Delivered struct {
	domain.Item
	Links link.Links `json:"links"`
}

// Delivered returns the alerts that the receiver accepted as a webhook.
func (r *Receiver) Delivered() []Delivered {
	var all []Delivered
	for _, request := range r.Accepted() {
		var event struct {
			Type string
			Data Delivered
		}
		if json.Unmarshal([]byte(request.Body), &event) == nil && event.Type == "alert.delivered" {
			all = append(all, event.Data)
		}
	}
	return all
}
