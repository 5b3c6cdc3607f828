package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"feedme/shared/wire"
)

const (
	entriesPerFeed = 20
	summaryBytes   = 600
	// newPath marks the links of the entries that are counted when they reach the webhook.
	newPath = "/new/"
)

// vocabulary is 20,000 made-up words, drawn with Zipf's law as those of real text are.
var vocabulary = sync.OnceValue(func() []string {
	chance, words := rand.New(rand.NewPCG(1, 1)), make([]string, 20000)
	for i := range words {
		for range 1 + min(i/30, 1) + chance.IntN(3) {
			words[i] += string("bcdfghklmnprstvz"[chance.IntN(16)]) + string("aeiou"[chance.IntN(5)])
		}
	}
	return words
})

// entry makes up the nth alert. Its link starts with path.
func entry(path string, n int) wire.PushedAlert {
	chance := rand.New(rand.NewPCG(uint64(len(path)), uint64(n)))
	zipf := rand.NewZipf(chance, 1.05, 8, uint64(len(vocabulary())-1))
	text := func(size int) string {
		var b strings.Builder
		for b.Len() < size {
			b.WriteString(vocabulary()[zipf.Uint64()] + " ")
		}
		return b.String()[:size-1] + "."
	}
	link := fmt.Sprint("https://example.com", path, n)
	return wire.PushedAlert{ID: link, URL: link, Title: text(60), Summary: text(summaryBytes), Author: fmt.Sprint("Desk ", chance.IntN(50))}
}

func entries(path string, from, n int) []wire.PushedAlert {
	all := make([]wire.PushedAlert, n)
	for i := range all {
		all[i] = entry(path, from+i)
	}
	return all
}

type delivery struct{ subscriber, entry int }

// world is the feeds and the webhook, on one loopback server.
type world struct {
	*httptest.Server
	feeds   atomic.Pointer[func(feed int) string]
	fetches atomic.Int64
	down    atomic.Bool

	mu sync.Mutex
	// arrivals has when each new entry first reached the webhook.
	arrivals map[delivery]time.Time
	last     time.Time
}

func newWorld(feeds func(int) string) *world {
	w := &world{arrivals: map[delivery]time.Time{}}
	w.feeds.Store(&feeds)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /feed/{n}", func(out http.ResponseWriter, r *http.Request) {
		w.fetches.Add(1)
		n, _ := strconv.Atoi(r.PathValue("n")) // only our own addresses are asked for
		out.Header().Set("Content-Type", "application/rss+xml")
		_, _ = io.WriteString(out, (*w.feeds.Load())(n)) // a failure shows as entries lost
	})
	// Miniflux asks a feed's site for its icon at every refresh, until it has one.
	mux.HandleFunc("GET /favicon.ico", func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, "\x00\x00\x01\x00") })
	mux.HandleFunc("POST /hook/{n}", w.receive)
	w.Server = httptest.NewServer(mux)
	return w
}

func (w *world) feedURL(n int) string { return fmt.Sprint(w.URL, "/feed/", n) }
func (w *world) hookURL(n int) string { return fmt.Sprint(w.URL, "/hook/", n) }

func rss(feed int, alerts []wire.PushedAlert) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>Feed %d</title><link>/</link>`, feed)
	for _, a := range alerts {
		fmt.Fprintf(&b, "<item><title>%s</title><link>%s</link><guid>%[2]s</guid><author>%s</author><pubDate>%s</pubDate><description>%s</description></item>",
			a.Title, a.URL, a.Author, began.Format(time.RFC1123Z), a.Summary)
	}
	return b.String() + "</channel></rss>"
}

var began = time.Now()

// bodies are reused, since whatever the webhook spends is taken from the cores of the program that is measured.
var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// receive finds entries by their links, so it serves for a post of one entry or of many.
func (w *world) receive(out http.ResponseWriter, r *http.Request) {
	body := bodies.Get().(*bytes.Buffer)
	defer bodies.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(r.Body); err != nil || w.down.Load() {
		out.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	subscriber, _ := strconv.Atoi(r.PathValue("n"))
	now := time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, rest := range bytes.Split(body.Bytes(), []byte(newPath))[1:] {
		number, _, _ := bytes.Cut(rest, []byte(`"`))
		n, err := strconv.Atoi(string(number))
		if arrived := (delivery{subscriber, n}); err == nil && w.arrivals[arrived].IsZero() {
			w.arrivals[arrived] = now
			w.last = now
		}
	}
}

// await waits for n arrivals, or until none has come for patience. It returns how many came, and when the last did.
func (w *world) await(ctx context.Context, n int, patience time.Duration) (int, time.Time) {
	start := time.Now()
	for tick := time.Tick(20 * time.Millisecond); ; <-tick {
		w.mu.Lock()
		got, last := len(w.arrivals), w.last
		w.mu.Unlock()
		if got >= n || ctx.Err() != nil || min(time.Since(last), time.Since(start)) > patience {
			return got, last
		}
	}
}
