package feed

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"

	"feedme/shared/internal/outbound"
)

var fetchTime = time.Date(2025, 3, 4, 12, 0, 0, 0, time.UTC)

func fetcher() *Fetcher {
	return NewFetcher(outbound.NewClient(true), func() time.Time { return fetchTime })
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func writeFeed(w http.ResponseWriter) {
	_, _ = io.WriteString(w, rss("<title>a</title><link>a</link>"))
}

func TestFetchIsConditionalAndNamesItself(t *testing.T) {
	const etag, modified = `W/"1"`, "Mon, 03 Mar 2025 00:00:00 GMT"
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "FeedMe/") {
			t.Errorf("the user agent is %q", r.UserAgent())
		}
		if r.Header.Get("If-None-Match") == etag && r.Header.Get("If-Modified-Since") == modified {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", etag)
		w.Header().Set("Last-Modified", modified)
		writeFeed(w)
	})
	first, err := fetcher().Fetch(t.Context(), Request{URL: site})
	if err != nil || len(first.Entries) != 1 {
		t.Fatalf("got %+v, %v", first, err)
	}
	second, err := fetcher().Fetch(t.Context(), Request{URL: site, ETag: first.ETag, LastModified: first.LastModified})
	if err != nil || !second.NotModified || second.ETag != etag {
		t.Errorf("got %+v, %v", second, err)
	}
}

func TestTheLongestHintCounts(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"Cache-Control: public, max-age=3600":    time.Hour,
		"Cache-Control: s-maxage=9000, no-cache": 20 * time.Minute,
		"Expires: Tue, 04 Mar 2025 14:00:00 GMT": 2 * time.Hour,
		"Expires: 0":                             20 * time.Minute,
	} {
		site := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
			w.Header().Set("Date", fetchTime.Format(http.TimeFormat))
			_, _ = io.WriteString(w, "<rss><channel><ttl>20</ttl></channel></rss>")
		})
		if got, err := fetcher().Fetch(t.Context(), Request{URL: site}); err != nil || got.Hint != want {
			t.Errorf("%s: got %v, %v", header, got.Hint, err)
		}
	}
}

func TestFailuresNameTheCauseAndNotTheAddress(t *testing.T) {
	answer := func(status int, name, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set(name, value)
			http.Error(w, r.URL.String(), status)
		}
	}
	for cause, c := range map[string]struct {
		handler http.HandlerFunc
		want    Error
	}{
		"401":               {handler: answer(401, "Www-Authenticate", "Basic")},
		"304":               {handler: answer(304, "Etag", "unasked")},
		"410":               {answer(410, "Server", "a"), Error{Gone: true}},
		"429":               {answer(429, "Retry-After", "120"), Error{RetryAfter: 2 * time.Minute}},
		"503":               {answer(503, "Retry-After", "Tue, 04 Mar 2025 15:00:00 GMT"), Error{RetryAfter: 3 * time.Hour}},
		"more than 10":      {handler: answer(302, "Location", "/hunter2")},
		"not a web address": {handler: answer(302, "Location", "file:///hunter2")},
		"not an RSS":        {handler: answer(200, "Server", "a")},
		"closed":            {handler: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		"20 MiB":            {handler: func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "30000000") }},
		"limit of 20 MiB": {handler: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for block, err := make([]byte, 1<<20), error(nil); err == nil; { // without end
				_, err = packed.Write(block)
			}
		}},
	} {
		_, err := fetcher().Fetch(t.Context(), Request{URL: serve(t, c.handler) + "/hunter2?key=hunter2"})
		got, ok := errors.AsType[*Error](err)
		if !ok || !strings.Contains(got.Cause, cause) || strings.Contains(got.Cause, "hunter2") || got.Gone != c.want.Gone || got.RetryAfter != c.want.RetryAfter {
			t.Errorf("%s: got %#v", cause, err)
		}
	}
}

func TestRedirects(t *testing.T) {
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if sent := r.Header.Get("Authorization") + r.Header.Get("X-Key") + r.Referer(); sent != "" {
			t.Errorf("another host was sent %q", sent)
		}
		writeFeed(w)
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/new/feed", http.StatusMovedPermanently)
		case "/visiting":
			http.Redirect(w, r, "/moved", http.StatusFound)
		case "/away":
			http.Redirect(w, r, elsewhere+"/feed", http.StatusPermanentRedirect)
		case "/to-locked":
			http.Redirect(w, r, "/locked", http.StatusMovedPermanently)
		case "/locked":
			if r.Header.Get("X-Key") == "" {
				w.WriteHeader(http.StatusForbidden)
			}
			fallthrough
		default:
			writeFeed(w)
		}
	})
	secret := map[string]string{"Authorization": "Bearer hunter2", "X-Key": "hunter2"}
	for _, c := range []struct {
		request       Request
		movedTo, link string
	}{
		{Request{URL: site + "/moved"}, site + "/new/feed", site + "/new/a"},
		{Request{URL: site + "/visiting"}, "", site + "/new/a"},
		{Request{URL: site + "/away"}, elsewhere + "/feed", elsewhere + "/a"},
		{Request{URL: site + "/moved?key=1"}, "", site + "/new/a"},
		{Request{URL: site + "/to-locked", Headers: secret}, site + "/locked", site + "/a"},
		{Request{URL: site + "/away", Headers: secret}, "", elsewhere + "/a"},
		{Request{URL: strings.Replace(site, "//", "//ada:hunter2@", 1) + "/away"}, "", elsewhere + "/a"},
	} {
		if got, err := fetcher().Fetch(t.Context(), c.request); err != nil || got.MovedTo != c.movedTo || got.Entries[0].URL != c.link {
			t.Errorf("%+v: got %+v, %v", c.request, got, err)
		}
	}
}

func TestWhereCredentialsMayGo(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://a.example https://A.example:443/b": true,
		"http://a.example https://a.example":        true,
		"https://a.example http://a.example":        false,
		"https://a.example https://a.example:8443":  false,
		"https://a.example https://b.a.example":     false,
	} {
		from, to, _ := strings.Cut(pair, " ")
		origin, _ := url.Parse(from)
		target, _ := url.Parse(to)
		if trusted(origin, target) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestNobodyWaitsLongForABusyHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hosts hostSlots
		expect := func(host string, patient bool, want error, wait time.Duration) func() {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			began := time.Now()
			release, err := hosts.acquire(ctx, host, patient)
			if !errors.Is(err, want) || time.Since(began) != wait {
				t.Errorf("got %v after %v, want %v after %v", err, time.Since(began), want, wait)
			}
			return release
		}
		var release func()
		for range perHost {
			release = expect("a", false, nil, 0)
		}
		expect("a", false, ErrBusy, briefWait)
		expect("a", false, ErrBusy, 0) // it is known to be slow
		expect("a", true, ErrBusy, time.Minute)
		expect("b", false, nil, 0)

		release()
		expect("a", false, nil, 0)() // a prompt answer
		time.AfterFunc(time.Second, expect("a", false, nil, 0))
		expect("a", false, nil, time.Second)
	})
}

func TestOnlyAFewLargeFeedsAreHeldAtOnce(t *testing.T) {
	large := rss("<title>a</title>") + strings.Repeat(" ", 3<<20)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/small":
			writeFeed(w)
		case "/broken":
			_, _ = io.WriteString(w, large[len("<rss "):])
		default:
			_, _ = io.WriteString(w, large)
		}
	})
	f := fetcher()
	fetch := func(path string, limit time.Duration) (Response, error) {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		return f.Fetch(ctx, Request{URL: site + path})
	}
	_, broken := fetch("/broken", time.Minute) // which must give its memory back
	held, first := fetch("/large", time.Minute)
	_, second := fetch("/large", time.Minute)
	_, third := fetch("/large", 100*time.Millisecond)
	_, small := fetch("/small", time.Minute)
	held.Release()
	_, freed := fetch("/large", time.Minute)
	if err := errors.Join(first, second, small, freed); err != nil || broken == nil || third == nil {
		t.Errorf("got %v; the broken feed gave %v, and the third large one %v", err, broken, third)
	}
}

func TestAFetchStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		cancel()
		<-r.Context().Done()
	})
	if _, err := fetcher().Fetch(ctx, Request{URL: site}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDeclaredEncodingsAreRead(t *testing.T) {
	for name, pack := range map[string]func(io.Writer) io.WriteCloser{
		"br":       func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"x-gzip":   func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate":  func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"Deflate ": func(w io.Writer) io.WriteCloser { bare, _ := flate.NewWriter(w, 1); return bare },
	} {
		site := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/undeclared" {
				w.Header().Set("Content-Encoding", name)
			}
			packed := pack(w)
			_, _ = io.WriteString(packed, rss(strings.Repeat("<title>a</title>", 99)))
			_ = packed.Close()
		})
		if got, err := fetcher().Fetch(t.Context(), Request{URL: site}); err != nil || len(got.Entries) != 1 {
			t.Errorf("%s: got %v", name, err)
		}
		_, err := fetcher().Fetch(t.Context(), Request{URL: site + "/undeclared"})
		if err == nil || !strings.Contains(err.Error(), "not text") {
			t.Errorf("%s, undeclared: got %v", name, err)
		}
	}
}

func TestCookiesLastForOneFetch(t *testing.T) {
	var gates atomic.Int32
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/gate" && r.URL.Query().Get("to") == "the feed":
			gates.Add(1)
			w.Header().Set("Set-Cookie", "visitor=1")
			http.Redirect(w, r, "/feed", http.StatusFound)
		case r.Header.Get("Cookie") == "visitor=1":
			writeFeed(w)
		default:
			w.Header().Set("Location", "/gate?to=the feed")
			w.WriteHeader(http.StatusMovedPermanently)
		}
	})
	f := fetcher()
	for want := range int32(2) {
		got, err := f.Fetch(t.Context(), Request{URL: site + "/feed"})
		if err != nil || got.MovedTo != "" || gates.Load() != want+1 {
			t.Errorf("got %+v, %v, after %d visits to the gate", got, err, gates.Load())
		}
	}
}

func TestFindFollowsWhatAPageNames(t *testing.T) {
	for page, want := range map[string]string{
		`<link rel="alternate" type="application/rss+xml" href="feed?a=1&amp;b=2">`:                                                   "/blog/feed?a=1&b=2",
		`<base href="/x/"><LINK TYPE="Application/Atom+XML" REL="home alternate" HREF=feed>`:                                          "/x/feed",
		`<link rel=alternate type=application/rss+xml href=/comments/feed><link rel=alternate type=application/feed+json href=/feed>`: "/feed",
		`<link rel=alternate type=application/rss+xml href=/dead><link rel=alternate type=application/rss+xml href=/feed>`:            "/feed",
		`<link rel=alternate type=application/json href=/api><a href="/feed">Subscribe</a>`:                                           "/feed",
		`<link rel=alternate type=application/rss+xml href=/dead>`:                                                                    "the page names a feed, but the server answered 404",
		`<p>Welcome`: "a web page, not a feed",
	} {
		site := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/blog/":
				_, _ = io.WriteString(w, "<!doctype html><title>Blog</title>"+page)
			case strings.HasSuffix(r.URL.Path, "/feed"):
				writeFeed(w)
			default:
				http.NotFound(w, r)
			}
		})
		got, _, err := fetcher().Find(t.Context(), Request{URL: site + "/blog/"})
		if err == nil && got != site+want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v", page, got, err)
		}
	}
}

func TestAddressAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		" <HTTPS://Example.org/Feed?A=b c#top>\r\n": "https://example.org/Feed?A=b%20c",
		"\u200bexample.org:8443/feed":               "https://example.org:8443/feed",
		`https://example.org/?q="a b"`:              `https://example.org/?q="a%20b"`,
		`"https://example.org/?q="a""`:              `https://example.org/?q="a"`,
		`https://example.org/feed"`:                 `https://example.org/feed`,
		"feed://example.org/rss":                    "https://example.org/rss",
		"feed:http://Ada:Pw@example.org/rss":        "http://Ada:Pw@example.org/rss",
		"":                                          "", "ftp://example.org": "", "javascript:alert(1)": "", "two words": "",
	} {
		if got, err := Address(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}
