package reader_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/wire"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onBoth(t *testing.T, test func(*testing.T, domain.ReaderProduct)) {
	for _, product := range []domain.ReaderProduct{domain.Miniflux, domain.FreshRSS} {
		t.Run(string(product), func(t *testing.T) { test(t, product) })
	}
}

func historyByTitle(user hosttest.User) map[string]domain.Item {
	items := map[string]domain.Item{}
	for _, item := range user.History() {
		items[item.Title] = item
	}
	return items
}

func subscriptionNamed(t testing.TB, user hosttest.User, title string) wire.Subscription {
	t.Helper()
	subs := hosttest.List[wire.Subscription](user.Caller, "/v1/subscriptions")
	for _, sub := range subs {
		if sub.Title == title {
			return sub
		}
	}
	t.Fatalf("no subscription is named %q among %+v", title, subs)
	return wire.Subscription{}
}

// scene is a user with a reader that has one feed, and with a rule that holds any title with "noise".
type scene struct {
	*hosttest.App
	user   hosttest.User
	reader *greadertest.Server
	feed   string
}

// newScene leaves the reader to be connected.
func newScene(t testing.TB, product domain.ReaderProduct, options ...func(*host.Config)) *scene {
	s := &scene{App: hosttest.New(t, options...)}
	s.user = s.User("ada")
	s.user.Rule(`title contains "noise"`, domain.Hold)
	s.reader = greadertest.New(t, product, s.Now)
	s.feed = s.reader.AddFeed("News", "World")
	return s
}

func connectedScene(t testing.TB, product domain.ReaderProduct, options ...func(*host.Config)) *scene {
	s := newScene(t, product, options...)
	s.connect(greadertest.Password)
	return s
}

func (s *scene) connect(password string) {
	s.T.Helper()
	s.user.Do(http.MethodPut, "/v1/reader", wire.NewReader{URL: s.reader.URL, Username: greadertest.Username, Password: password})
	s.Advance(time.Minute)
}

func (s *scene) add(title string) domain.EntryID {
	return s.reader.Add(s.feed, greadertest.Entry{Title: title})
}

// poll lets a scheduled poll pass, with all that follows from it.
func (s *scene) poll() { s.Advance((domain.ReaderInterval + 1) * time.Minute) }

// held adds an entry, and waits until FeedMe has marked it read.
func (s *scene) held(title string) domain.EntryID {
	s.T.Helper()
	id := s.add(title)
	s.poll()
	s.expectRead(id, true)
	return id
}

func (s *scene) expectRead(id domain.EntryID, want bool) {
	s.T.Helper()
	if entry := s.reader.Entry(id); entry.Read != want {
		s.T.Errorf("%q: read is %v, want %v", entry.Title, entry.Read, want)
	}
}

func (s *scene) expectRating(title string, want domain.Thumb) {
	s.T.Helper()
	if item, found := historyByTitle(s.user)[title]; !found || item.Rating != want {
		s.T.Errorf("%q: in the history is %v and the rating is %d, want %d", title, found, item.Rating, want)
	}
}

func (s *scene) like(title string) {
	s.user.Rate(historyByTitle(s.user)[title].ID, domain.Up)
	s.Drain()
}

// failing makes the reader answer with a status to each request whose path has a part.
func (s *scene) failing(part string, status int) {
	s.reader.Intercept(func(w http.ResponseWriter, r *http.Request, reader http.Handler) {
		if strings.Contains(r.URL.Path, part) {
			w.WriteHeader(status)
		} else {
			reader.ServeHTTP(w, r)
		}
	})
}
