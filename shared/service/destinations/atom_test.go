package destinations_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed/atom"

	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// readFeed fetches a feed with some headers, given as pairs.
func readFeed(app *hosttest.App, address string, headers ...string) (tag, body string) {
	request, _ := http.NewRequestWithContext(app.T.Context(), http.MethodGet, address, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	app.Must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	app.Must(err)
	return response.Header.Get("ETag"), string(content)
}

func pushPapers(inbox hosttest.Inbox, n int) {
	papers := make([]wire.PushedAlert, n)
	for i := range papers {
		papers[i].Title = fmt.Sprintf("Paper %04d", i+1)
	}
	inbox.Push(papers...)
	inbox.App.Advance(time.Minute)
}

func TestAFeedHoldsAWholeBurstForTwoDays(t *testing.T) {
	t.Parallel()
	app := hosttest.New(t)
	user := app.User("ada")
	address := addDestination(user, fields{"kind": "feed"}).FeedURL
	inbox := hosttest.UnfilteredInbox(user, "papers")
	pushPapers(inbox, 310)
	pushPapers(inbox, 310)

	for age, want := range map[time.Duration]int{47 * time.Hour: 620, 49 * time.Hour: 500} {
		app.SetClock(hosttest.Start.Add(age))
		if _, body := readFeed(app, address); strings.Count(body, "<entry>") != want {
			t.Errorf("after %v the feed has %d entries, want %d", age, strings.Count(body, "<entry>"), want)
		}
	}
}

func TestAFeedIsCutToTheNewestThatTheDeploymentCanSend(t *testing.T) {
	t.Parallel()
	const limit = 30_000
	app := hosttest.New(t, func(c *host.Config) { c.MaxAnswerBytes = limit })
	user := app.User("ada")
	address := addDestination(user, fields{"kind": "feed"}).FeedURL
	pushPapers(hosttest.UnfilteredInbox(user, "papers"), 100)

	_, plain := readFeed(app, address, "Accept-Encoding", "identity")
	if len(plain) > limit || len(plain) < limit*9/10 || !strings.Contains(plain, "Paper 0100") {
		t.Errorf("without gzip the feed has %d bytes: %.500s", len(plain), plain)
	}
	if _, unzipped := readFeed(app, address); strings.Count(unzipped, "<entry>") != 100 {
		t.Errorf("with gzip the feed has %d entries", strings.Count(unzipped, "<entry>"))
	}
}

func TestAFeedsEntryHasItsOwnDateSourceAndTopics(t *testing.T) {
	t.Parallel()
	app := hosttest.New(t)
	user := app.User("ada")
	address := addDestination(user, fields{"kind": "feed"}).FeedURL
	inbox := hosttest.UnfilteredInbox(user, "papers")
	hosttest.ChangeFollowing(user, inbox, wire.SubscriptionChange{Topics: &[]string{"science"}})
	inbox.Do(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", fields{"title": "A paper", "published": "2026-02-20T08:00:00Z"})
	app.Advance(time.Minute)

	_, body := readFeed(app, address)
	feed, err := new(atom.Parser).Parse(strings.NewReader(body))
	app.Must(err)
	entry := feed.Entries[0]
	got := fmt.Sprint(entry.Published, entry.Source.Title, entry.Categories[0].Term, feed.Links[1].Rel, feed.Links[1].Href)
	if want := fmt.Sprint("2026-02-20T08:00:00Z", "papers", "science", "self", address); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// countedTable counts the calls that read.
type countedTable struct {
	table.Table
	reads int
}

func (c *countedTable) Get(ctx context.Context, how table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	c.reads++
	return c.Table.Get(ctx, how, keys...)
}

func (c *countedTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	c.reads++
	return c.Table.Query(ctx, r)
}

func TestAnUnchangedFeedCostsOneRead(t *testing.T) {
	t.Parallel()
	counted := &countedTable{}
	app := hosttest.New(t, func(c *host.Config) { counted.Table, c.Table = c.Table, counted })
	user := app.User("ada")
	address := addDestination(user, fields{"kind": "feed"}).FeedURL
	hosttest.UnfilteredInbox(user, "papers").Push(wire.PushedAlert{Title: "A paper"})
	tag, _ := readFeed(app, address)
	app.Advance(time.Hour)

	counted.reads = 0
	if _, body := readFeed(app, address, "If-None-Match", tag); body != "" || counted.reads != 1 {
		t.Errorf("it took %d reads, and sent %d bytes", counted.reads, len(body))
	}
}
