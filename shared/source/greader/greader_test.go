package greader_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/source/greader"
	"feedme/shared/source/greader/greadertest"
)

var loopback = outbound.NewClient(true)

func find(t *testing.T, address string) (string, domain.ReaderProduct, error) {
	page, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return greader.Find(t.Context(), loopback, page)
}

func TestFindTakesAnyPageOfAReader(t *testing.T) {
	for product, pages := range map[domain.ReaderProduct][]string{
		domain.Miniflux: {"", "/", "/unread", "/feed/3/entry/14#top", "/reader/api/0"},
		domain.FreshRSS: {"", "/i/?a=normal&get=s", "/api/", "/api/greader.php", "/api/greader.php/reader/api/0/"},
	} {
		for _, home := range []string{"", "/apps/rss"} {
			server := greadertest.New(t, product, time.Now)
			server.Intercept(func(w http.ResponseWriter, r *http.Request, reader http.Handler) {
				http.StripPrefix(home, reader).ServeHTTP(w, r)
			})
			want := strings.Replace(server.API, server.URL, server.URL+home, 1)
			for _, page := range pages {
				if address, found, err := find(t, server.URL+home+page); address != want || found != product {
					t.Errorf("%s%s led to %s at %s (%v), want %s at %s", home, page, found, address, err, product, want)
				}
			}
		}
	}
}

func TestFindSaysWhyThereIsNoReader(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{
		"neither Miniflux nor FreshRSS": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"Allow API access": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusServiceUnavailable)
			fmt.Fprint(w, "Service Unavailable!")
		},
		"a password of its own": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		},
		"redirects to https://127.0.0.1;": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://127.0.0.1/login?secret", http.StatusFound)
		},
	} {
		server := httptest.NewServer(handler)
		if _, _, err := find(t, server.URL); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error is %v, want %q in it", err, cause)
		}
		server.Close()
	}
}

func signIn(t *testing.T, product domain.ReaderProduct) (*greadertest.Server, *greader.Client) {
	server := greadertest.New(t, product, time.Now)
	reader := domain.Reader{Product: product, Address: server.API, Username: greadertest.Username, Password: greadertest.Password}
	client, err := greader.SignIn(t.Context(), loopback, reader)
	if err != nil {
		t.Fatal(err)
	}
	return server, client
}

func TestAllPagesOfStarsAreListed(t *testing.T) {
	for _, product := range []domain.ReaderProduct{domain.Miniflux, domain.FreshRSS} {
		server, client := signIn(t, product)
		feed := server.AddFeed("News", "World")
		for range 20_001 {
			server.Add(feed, greadertest.Entry{Starred: true})
		}
		if starred, err := client.Starred(t.Context()); len(starred) != 20_001 {
			t.Errorf("%s listed %d stars (%v)", product, len(starred), err)
		}
	}
}

func TestAHugeEntryHoldsUpNoOther(t *testing.T) {
	server, client := signIn(t, domain.FreshRSS)
	feed := server.AddFeed("News", "World")
	huge := server.Add(feed, greadertest.Entry{Title: "Huge", Content: strings.Repeat("a", 9<<20)})
	small := server.Add(feed, greadertest.Entry{Title: "R&D <b>", Content: "<p>One</p><p>two</p>", Author: "Ada; Bob", Tags: []string{"go"}})
	entries, err := client.Entries(t.Context(), []domain.EntryID{huge, small})
	alert := entries[small].Alert
	got := fmt.Sprintf("%d %q %q %q %q", len(entries), alert.Title, alert.Summary, alert.Authors, alert.Tags)
	if want := `1 "R&D <b>" "One two" ["Ada" "Bob"] ["go"]`; got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestAnAnswerOfAnotherShapeIsNoEmptyReader(t *testing.T) {
	server, client := signIn(t, domain.Miniflux)
	for _, body := range []string{"{}", "[]", "<html>Sign in</html>", ""} {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, body) })
		_, ofFeeds := client.Feeds(t.Context())
		_, ofStars := client.Starred(t.Context())
		_, ofEntries := client.Entries(t.Context(), []domain.EntryID{1})
		if ofFeeds == nil || ofStars == nil || ofEntries == nil || client.MarkRead(t.Context(), []domain.EntryID{1}) == nil {
			t.Errorf("%q was taken for an answer", body)
		}
	}
}
