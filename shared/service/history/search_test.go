package history_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// firstPage makes one request, and returns the titles that it finds, with "…" if it is to be continued.
func firstPage(u hosttest.User, query string) string {
	u.App.T.Helper()
	page := hosttest.Call[wire.Page[domain.Item]](u.Caller, http.MethodGet, "/v1/alerts?"+query, nil)
	titles := titlesOf(page.Items)
	if page.Next != "" {
		titles += "…"
	}
	return titles
}

func titlesOf(items []domain.Item) string {
	var titles []string
	for _, item := range items {
		titles = append(titles, item.Title)
	}
	return strings.Join(titles, ", ")
}

// putInHistory stores alerts with a decision each, which is quicker than deciding them. Each has the next score.
func putInHistory(u hosttest.User, alerts []domain.Alert, scores ...float32) {
	a := u.App
	a.SetClock(a.Now().Add(time.Second))
	team, err := a.Store.Team(a.T.Context(), u.Team)
	a.Must(err)
	var decided store.Decided
	for i := range alerts {
		alerts[i].ID = domain.AlertID(a.Now(), i, "")
		decision := domain.Decision{User: u.ID, Alert: alerts[i].ID, Source: alerts[i].Source, Verdict: domain.Hold}
		if i < len(scores) {
			decision.Assessment = &domain.Assessment{Score: scores[i]}
		}
		decided.Decisions = append(decided.Decisions, decision)
	}
	a.Must(a.Store.SaveAlerts(a.T.Context(), team, alerts))
	_, err = a.Store.SaveDecided(a.T.Context(), team, decided)
	a.Must(err)
}

// buriedAlert makes a user with one alert from a quiet source, under more than one request can scan.
func buriedAlert(a *hosttest.App) (u hosttest.User, source string) {
	u = a.User("ada")
	inbox := hosttest.Call[wire.Inbox](u.Caller, http.MethodPost, "/v1/inboxes", wire.Named{Name: "quiet"})
	request := wire.NewSubscription{Source: inbox.ID}
	request.Topics = &[]string{"Rare"}
	u.Subscribe(request)
	comments := map[string]domain.Value{"comments": domain.Text("https://forum.example.org/item?id=0")}
	putInHistory(u, []domain.Alert{{Source: inbox.ID, Title: "Buried", URL: "https://example.org/a", Attributes: comments}})
	u.Rate(u.Latest().ID, domain.Up)
	noise := make([]domain.Alert, 5600)
	for i := range noise {
		noise[i] = domain.Alert{Source: "busy", Title: "Noise", URL: fmt.Sprint("https://forum.example.org/item?id=", i+1)}
	}
	putInHistory(u, noise)
	return u, inbox.ID
}

func TestLinksQuietSourcesAndThumbsAreFoundInOneRequest(t *testing.T) {
	u, source := buriedAlert(hosttest.New(t))
	for query, want := range map[string]string{
		"q=example.org/a%23section":               "Buried",
		"q=forum.example.org/item?id=0%26share=1": "Buried",
		"q=example.org/b":                         "",
		"q=forum.example.org/item?id=x":           "",
		"q=forum.example.org/item?id=x&near=1":    "",
		"source=" + source:                        "Buried",
		"source=" + source + "&verdict=deliver":   "",
		"topic=rare":                              "Buried",
		"topic=none":                              "",
		"rating=up":                               "Buried",
		"rating=-1":                               "",
		"q=buried":                                "…",
	} {
		if got := firstPage(u, query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	if got := titlesOf(hosttest.List[domain.Item](u.Caller, "/v1/alerts?q=buried!")); got != "Buried" {
		t.Errorf("going on with a search finds %q", got)
	}
	if got := firstPage(u.App.User("bob"), "q=example.org/a&source="+source); got != "" {
		t.Errorf("a teammate finds %q", got)
	}
}

func TestAHistoryOfFormat1IsIndexed(t *testing.T) {
	a := hosttest.New(t)
	u, source := buriedAlert(a)
	items, _, err := a.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	a.Must(err)
	var undo []table.Write
	for _, item := range items {
		switch store.Describe(item.Key).KindName {
		case "bylink", "bysource":
			undo = append(undo, table.Write{Action: table.Delete, Item: item})
		case "format":
			item.Data = []byte{1} // the CBOR for 1
			undo = append(undo, table.Write{Item: item})
		}
	}
	_, err = a.Table.Write(t.Context(), undo...)
	a.Must(err)

	a.Must(a.Store.CheckFormat(t.Context()))
	if got := firstPage(u, "q=example.org/a"); got != "…" {
		t.Errorf("while the index is incomplete, a search claims %q", got)
	}
	a.Advance(time.Minute)
	if got := firstPage(u, "q=example.org/a") + firstPage(u, "source="+source); got != "BuriedBuried" {
		t.Errorf("got %q", got)
	}
}

func TestHistorySinceAndByScore(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	alerts := func(titles ...string) []domain.Alert {
		var all []domain.Alert
		for _, title := range titles {
			all = append(all, domain.Alert{Source: "news", Title: title})
		}
		return all
	}
	putInHistory(u, alerts("old best"), 0.99)
	u.Rate(u.Latest().ID, domain.Down)
	since := "since=" + a.Now().Add(time.Second).Format(time.RFC3339)
	putInHistory(u, alerts("fair", "good", "also fair", "poor", "unscored"), 0.5, 0.9, 0.5, 0.1)
	for query, want := range map[string]string{
		since:                           "unscored, poor, also fair, good, fair",
		"sort=score":                    "old best, good, also fair, fair, poor, unscored",
		"sort=score&" + since:           "good, also fair, fair, poor, unscored",
		"sort=score&rating=none&q=o":    "good, also fair, poor, unscored",
		"sort=score&source=news&q=fair": "also fair, fair",
	} {
		var got []domain.Item
		for cursor, more := "", true; more; more = cursor != "" {
			path := "/v1/alerts?limit=2&" + query + "&cursor=" + cursor
			page := hosttest.Call[wire.Page[domain.Item]](u.Caller, http.MethodGet, path, nil)
			got = append(got, page.Items...)
			cursor = page.Next
		}
		if titlesOf(got) != want {
			t.Errorf("%s: got %q, want %q", query, titlesOf(got), want)
		}
	}
}

// BenchmarkSearchThatMatchesNothing reads as much as one request may, whatever else is stored.
func BenchmarkSearchThatMatchesNothing(b *testing.B) {
	a := hosttest.New(b)
	u := a.User("ada")
	alerts := make([]domain.Alert, 6000)
	for i := range alerts {
		summary := strings.Repeat("It’s a sentence, much like those that feeds have in their own summaries. ", 8)
		alerts[i] = domain.Alert{Source: "news", Title: "A title", Summary: summary, URL: "https://example.org/a"}
	}
	putInHistory(u, alerts, make([]float32, len(alerts))...)
	for b.Loop() {
		firstPage(u, "q=xyzzy")
	}
}

func TestALinkAmongManyToOnePathIsLookedForARequestAtATime(t *testing.T) {
	u := hosttest.New(t).User("ada")
	putInHistory(u, []domain.Alert{{Source: "forum", Title: "Buried", URL: "https://forum.example.org/view?topic=0"}})
	noise := make([]domain.Alert, 5600)
	for i := range noise {
		noise[i] = domain.Alert{Source: "forum", Title: "Noise", URL: fmt.Sprint("https://forum.example.org/view?topic=", i+1)}
	}
	putInHistory(u, noise)

	const query = "q=forum.example.org/view?topic=0"
	if got := firstPage(u, query); got != "…" {
		t.Errorf("one request read the whole index, and found %q", got)
	}
	if got := titlesOf(hosttest.List[domain.Item](u.Caller, "/v1/alerts?"+query)); got != "Buried" {
		t.Errorf("going on with the search finds %q", got)
	}
	if got := firstPage(u, query+"&near=1&limit=1"); got != "Noise…" {
		t.Errorf("the near links are %q", got)
	}
}
