// Package greadertest is a stand-in for Miniflux and for FreshRSS. It has the part of their Google Reader APIs that
// FeedMe and the tests use, with the ways in which the two differ. "make test-miniflux" keeps it honest, by running
// the same journey on the real server.
package greadertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// The account that a new server has.
const (
	Username = "ada"
	Password = "an API password"
)

// Server is a reader on loopback, with one account. It is safe for concurrent use.
type Server struct {
	// URL is the reader's home, and API is where its Google Reader API starts.
	URL, API string

	t       Test
	product domain.ReaderProduct
	now     func() time.Time

	mu        sync.Mutex
	password  string
	intercept Interceptor
	requests  int
	feeds     []*Feed
	entries   map[domain.EntryID]*Entry
	lastFeed  int
	lastEntry domain.EntryID
}

// Feed is one of the reader's feeds.
type Feed struct {
	Stream, Title, Folder string

	url     string
	fetched map[string]bool // by the entries' own ids
}

// Entry is one of the reader's entries.
type Entry struct {
	Title, Content, URL, Author string
	Tags                        []string
	// Published is the present time unless it is set.
	Published     time.Time
	Read, Starred bool

	id               domain.EntryID
	stream           string
	fetched, changed time.Time
}

// An Interceptor answers a request in the reader's place. It may pass the request on to the reader.
type Interceptor func(w http.ResponseWriter, r *http.Request, reader http.Handler)

// Test is what a reader needs of a testing.TB. The benchmark has none, and stands in for it.
type Test interface {
	Cleanup(func())
	Errorf(format string, args ...any)
}

// New starts a reader that ends with the test.
func New(t Test, product domain.ReaderProduct, now func() time.Time) *Server {
	s := &Server{t: t, product: product, now: now, password: Password, entries: map[domain.EntryID]*Entry{}}
	folder := ""
	if product == domain.FreshRSS {
		folder = "/api/greader.php"
	}
	reader := http.StripPrefix(folder, s.routes())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests++
		intercept := s.intercept
		s.mu.Unlock()
		if intercept != nil {
			intercept(w, r, reader)
		} else {
			reader.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	s.API = server.URL + folder
	return s
}

// Intercept has all later requests go through intercept, or through nothing if that is nil.
func (s *Server) Intercept(intercept Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// SetPassword changes the API password.
func (s *Server) SetPassword(password string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.password = password
}

// Requests counts the requests so far.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// AddFeed adds a feed, and returns its stream.
func (s *Server) AddFeed(title, folder string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addFeed(title, folder).Stream
}

func (s *Server) addFeed(title, folder string) *Feed {
	s.lastFeed++
	added := &Feed{Stream: "feed/" + strconv.Itoa(s.lastFeed), Title: title, Folder: folder, fetched: map[string]bool{}}
	s.feeds = append(s.feeds, added)
	return added
}

// EditFeed gives a feed another title and folder.
func (s *Server) EditFeed(stream, title, folder string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.feeds {
		if f.Stream == stream {
			f.Title = title
			f.Folder = folder
		}
	}
}

// RemoveFeed removes a feed with its entries.
func (s *Server) RemoveFeed(stream string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.feeds = slices.DeleteFunc(s.feeds, func(f *Feed) bool { return f.Stream == stream })
	for id, entry := range s.entries {
		if entry.stream == stream {
			delete(s.entries, id)
		}
	}
}

// Add stores an entry of a feed, as if the reader had just fetched it.
func (s *Server) Add(stream string, entry Entry) domain.EntryID {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(stream, entry)
}

func (s *Server) add(stream string, entry Entry) domain.EntryID {
	s.lastEntry++
	if s.product == domain.FreshRSS { // its ids are microseconds
		s.lastEntry = max(s.lastEntry, domain.EntryID(s.now().UnixMicro()))
	}
	entry.id = s.lastEntry
	entry.stream = stream
	entry.fetched = s.now()
	entry.changed = s.now()
	if entry.Published.IsZero() {
		entry.Published = s.now()
	}
	s.entries[entry.id] = &entry
	return entry.id
}

// Entry returns an entry as it is now.
func (s *Server) Entry(id domain.EntryID) Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.entries[id]
}

// SetRead marks an entry read or unread, as its user would.
func (s *Server) SetRead(id domain.EntryID, read bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tag(id, stateRead, read)
}

// SetStarred gives an entry a star or takes it away, as its user would.
func (s *Server) SetStarred(id domain.EntryID, starred bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tag(id, stateStarred, starred)
}

func (s *Server) tag(id domain.EntryID, state string, on bool) {
	entry, exists := s.entries[id]
	if !exists {
		return
	}
	flag := &entry.Read
	if state == stateStarred {
		flag = &entry.Starred
	}
	if *flag != on {
		*flag = on
		entry.changed = s.now()
	}
}

// FetchFeeds stores the new entries of the feeds that were subscribed to through the API.
func (s *Server) FetchFeeds() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.feeds {
		if f.url == "" {
			continue
		}
		if err := s.fetch(f); err != nil {
			s.t.Errorf("the reader could not fetch %s: %v", f.url, err)
		}
	}
}

func (s *Server) fetch(f *Feed) error {
	response, err := http.Get(f.url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	document, err := feed.Parse(body, response.Header.Get("Content-Type"), f.url)
	if err != nil {
		return err
	}
	f.Title = document.Title
	for _, e := range document.Entries {
		if !f.fetched[e.GUID] {
			f.fetched[e.GUID] = true
			s.add(f.Stream, Entry{Title: e.Title, Content: e.Summary, URL: e.URL, Published: e.Published})
		}
	}
	return nil
}
