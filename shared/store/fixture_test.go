package store_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/host/local"
	"feedme/shared/service/backup"
	"feedme/shared/store"
	tablebolt "feedme/shared/store/table/bolt"
	"feedme/shared/wire"
)

// witness is what a user held and saw when the fixture was made. Its secrets are good for nothing else.
type witness struct {
	Now        time.Time
	Token      string
	Inbox      wire.Inbox
	RatingLink string
	// Answers are the API's, by path.
	Answers map[string]any
}

// internet stands for every feed and destination.
type internet struct {
	feed string
	down bool
	// reader, if set, is the address of a stand-in on loopback, which answers for itself.
	reader string

	mu     sync.Mutex
	posted []string
}

func (n *internet) RoundTrip(r *http.Request) (*http.Response, error) {
	if n.reader != "" && strings.HasPrefix(r.URL.String(), n.reader+"/") {
		return http.DefaultTransport.RoundTrip(r)
	}
	answer := httptest.NewRecorder()
	switch {
	case r.Method == http.MethodGet:
		_, _ = answer.WriteString(`<rss version="2.0"><channel><title>News</title>` + n.feed + `</channel></rss>`)
	case n.down:
		answer.WriteHeader(http.StatusServiceUnavailable)
	default:
		n.mu.Lock()
		defer n.mu.Unlock()
		n.posted = append(n.posted, string(store.Must(io.ReadAll(r.Body))))
	}
	response := answer.Result()
	response.Request = r
	return response, nil
}

const (
	departedEntry = `<item><guid>1</guid><title>A comet passes close to the sun</title><link>https://news.example/2026/comet</link></item>`
	presentEntry  = `<item><guid>2</guid><title>Tides are explained at last</title><pubDate>Mon, 02 Mar 2026 09:00:00 GMT</pubDate></item>`
)

// openFolder runs a deployment on the files in a folder.
func openFolder(t *testing.T, folder string, now time.Time, outside *internet) *hosttest.App {
	var table *tablebolt.Table
	a := hosttest.New(t, func(c *host.Config) {
		table = store.Must(tablebolt.Open(filepath.Join(folder, "table.db"), c.Now, tablebolt.Options{NoSync: true}))
		c.Table = table
		c.Meaning = meaning.StandIn{}
		c.BaseURL = "https://feedme.example"
		c.Client = &http.Client{Transport: outside}
		c.Log = slog.New(slog.DiscardHandler)
	})
	t.Cleanup(func() { _ = table.Close() })
	a.Table = table
	a.SetClock(now)
	a.Must(a.Pipeline.Jobs.Resume(t.Context()))
	a.Must(local.AdoptQueueFile(t.Context(), folder, a.Pipeline.Jobs))
	return a
}

func TestFormat1OpensWhole(t *testing.T) {
	const fixture = "testdata/format1"
	w := readWitness(t, fixture)
	// The webhook is not calm, so its stored cap has no effect, and it is now shown as having none.
	webhook := w.Answers["/v1/destinations"].(map[string]any)["items"].([]any)[0].(map[string]any)
	webhook["daily_cap"] = 0.0
	w.confirmFixture(t, fixture)
}

func TestFormat2OpensWhole(t *testing.T) {
	const fixture = "testdata/format2"
	readWitness(t, fixture).confirmFixture(t, fixture)
}

func TestFormat3OpensWhole(t *testing.T) {
	const fixture = "testdata/format3"
	readWitness(t, fixture).confirmFixture(t, fixture)
}

func readWitness(t *testing.T, fixture string) (w witness) {
	if err := json.Unmarshal(store.Must(os.ReadFile(filepath.Join(fixture, "witness.json"))), &w); err != nil {
		t.Fatal(err)
	}
	// Earlier releases also showed these hashes of secrets, which were never stored.
	for path, hash := range map[string]string{"/v1/destinations": "url_hash", "/v1/subscriptions": "credentials_hash"} {
		for _, item := range w.Answers[path].(map[string]any)["items"].([]any) {
			delete(item.(map[string]any), hash)
		}
	}
	return w
}

// confirmFixture opens a fixture both as a data folder and from its backup.
func (w witness) confirmFixture(t *testing.T, fixture string) {
	t.Run("data folder", func(t *testing.T) {
		folder := t.TempDir()
		for _, zipped := range store.Must(filepath.Glob(filepath.Join(fixture, "*.db.gz"))) {
			store.Unzip(t, zipped, folder)
		}
		outside := &internet{}
		w.confirm(openFolder(t, folder, w.Now, outside), outside)
	})
	t.Run("backup", func(t *testing.T) {
		outside := &internet{}
		a := openFolder(t, t.TempDir(), w.Now, outside)
		file := store.Must(os.Open(filepath.Join(fixture, "backup.jsonl.gz")))
		defer file.Close()
		store.Must(backup.Restore(t.Context(), a.Service.Operator, file))
		w.confirm(a, outside)
	})
}

// confirm checks that a deployment shows all that it did, and finishes the work that was under way.
func (w witness) confirm(a *hosttest.App, outside *internet) {
	t, ada := a.T, hosttest.User{Caller: a.With(w.Token)}
	// Check-ins have replaced this setting, and are on.
	delete(w.Answers["/v1/me"].(map[string]any)["digest"].(map[string]any), "held")
	for path, then := range w.Answers {
		if now := hosttest.Call[any](ada.Caller, http.MethodGet, path, nil); !includes(now, then) {
			t.Errorf("%s was\n%v\nand is\n%v", path, then, now)
		}
	}
	known := len(ada.History())
	outside.feed = presentEntry + departedEntry
	hosttest.Inbox{Caller: a.With(w.Inbox.Token), Inbox: w.Inbox}.Push(wire.PushedAlert{ID: "0", Title: "Pushed before"})
	a.Advance(time.Hour)
	if history := ada.History(); len(history) != known+1 || history[0].Title != "Undecided" || history[0].Score == nil {
		t.Errorf("the history grew by %d, and its latest is %+v", len(history)-known, history[0])
	}
	if pending := strings.Count(strings.Join(outside.posted, "\n"), `"title":"Pending"`); pending != 1 {
		t.Errorf("the pending delivery was sent %d times", pending)
	}
	response, err := http.Post(a.URL+store.Must(url.Parse(w.RatingLink)).Path, "", nil)
	a.Must(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("a rating link answers %s", response.Status)
	}
	for _, item := range ada.History() {
		ada.Rate(item.ID, domain.Withdrawn)
	}
	a.Drain()
	if found := store.Must(backup.Check(t.Context(), a.Service.Operator)); len(found.Differences) > 0 || ada.Counts("").User.Up != 0 {
		t.Errorf("after withdrawing every rating: %+v, %+v", ada.Counts(""), found)
	}
}

// includes reports whether a JSON value is an earlier one, with perhaps more fields.
func includes(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if !includes(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		members, _ := now.([]any)
		for i, value := range then {
			if len(members) != len(then) || !includes(members[i], value) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(now, then)
}
