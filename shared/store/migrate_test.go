package store_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
	"feedme/shared/wire"
)

// slowTable moves the clock on by 10 ms for each call that DynamoDB would need.
type slowTable struct {
	table.Table
	app *hosttest.App
}

func (s *slowTable) spend(items, perCall int) {
	if s.app != nil {
		calls := 1 + max(items-1, 0)/perCall
		s.app.SetClock(s.app.Now().Add(time.Duration(calls) * 10 * time.Millisecond))
	}
}

func (s *slowTable) Get(ctx context.Context, c table.Consistency, keys ...table.Key) (map[table.Key]table.Item, error) {
	s.spend(len(keys), 100)
	return s.Table.Get(ctx, c, keys...)
}

func (s *slowTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	items, err := s.Table.Query(ctx, r)
	s.spend(len(items), 100)
	return items, err
}

func (s *slowTable) Write(ctx context.Context, writes ...table.Write) ([]bool, error) {
	s.spend(len(writes), 25)
	return s.Table.Write(ctx, writes...)
}

func (s *slowTable) Transact(ctx context.Context, writes ...table.Write) error {
	s.spend(1, 1)
	return s.Table.Transact(ctx, writes...)
}

// upgrading is a deployment whose functions have just been replaced, on the table of a released format.
type upgrading struct {
	*hosttest.App
	witness witness
	outside *internet
	table   *slowTable
	ada     hosttest.User
}

func replaceFunctions(t *testing.T, format int) *upgrading {
	fixture := fmt.Sprint("testdata/format", format)
	u := &upgrading{witness: readWitness(t, fixture), outside: &internet{feed: presentEntry}, table: &slowTable{}}
	u.App = hosttest.New(t, func(c *host.Config) {
		u.table.Table = c.Table
		c.Table = u.table
		c.Meaning = meaning.StandIn{}
		c.Client = &http.Client{Transport: u.outside}
		c.Log = slog.New(slog.DiscardHandler)
	})
	u.SetClock(u.witness.Now)
	u.ada = hosttest.User{Caller: u.With(u.witness.Token)}

	old := store.Must(bolt.Open(store.Unzip(t, fixture+"/table.db.gz", t.TempDir()), u.Now, bolt.Options{NoSync: true}))
	items, _, err := old.Scan(t.Context(), table.Key{}, math.MaxInt)
	u.put(store.Must(items, err))
	u.Must(old.Close())
	u.Must(u.Store.StampIfNew(t.Context()))
	return u
}

func (u *upgrading) put(items []table.Item) {
	writes := make([]table.Write, len(items))
	for i, item := range items {
		writes[i].Item = item
	}
	store.Must(u.Table.Write(u.T.Context(), writes...))
}

// addBusyTeam adds users who have had a month of deliveries. Every sixteenth has had ten times as many as the rest.
func (u *upgrading) addBusyTeam(users int) {
	const team = "busy"
	setup := store.Setup{Teams: []domain.Team{{ID: team, Name: "Busy"}}}
	var rows []table.Item
	for i := range users {
		hook := domain.Destination{ID: fmt.Sprint("hook", i), Kind: domain.Webhook, URL: "https://app.example/hook"}
		id := fmt.Sprint("user", i)
		setup.Users = append(setup.Users, domain.User{Team: team, ID: id, Name: id, Destinations: []domain.Destination{hook}})
		deliveries := 30 * 8
		if i%16 == 0 {
			deliveries *= 10
		}
		for n := range deliveries {
			sent := u.Now().Add(-store.DeliveriesFor * time.Duration(n) / time.Duration(deliveries)).Truncate(time.Second)
			row := domain.Delivery{Alert: domain.AlertID(sent, 0, id), State: domain.Sent, Queued: sent}
			rows = append(rows, store.Encode(table.Key{Partition: team + "/deliveries/" + hook.ID, Sort: row.Alert}, row))
		}
	}
	slices.SortFunc(rows, func(a, b table.Item) int {
		return strings.Compare(a.Partition+"\x00"+a.Sort, b.Partition+"\x00"+b.Sort)
	})
	u.put(append(setup.Items(), rows...))
}

// pushAndRate does what cannot wait for a migration, and returns the alert that it gave a thumbs-down.
func (u *upgrading) pushAndRate() (rated string) {
	t := u.T
	inbox := hosttest.Inbox{Caller: u.With(u.witness.Inbox.Token), Inbox: u.witness.Inbox}
	inbox.Do(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "An alert pushed meanwhile"})

	for _, item := range u.witness.Answers["/v1/alerts"].(map[string]any)["items"].([]any) {
		if item := item.(map[string]any); item["title"] == "Build 0 failed" {
			rated = item["id"].(string)
		}
	}
	thumb := wire.NewRating{Rating: domain.Down}
	if !hosttest.Call[wire.Rated](u.ada.Caller, http.MethodPut, "/v1/alerts/"+rated+"/rating", thumb).Queued {
		t.Error("a rating was not queued")
	}
	link := u.URL + store.Must(url.Parse(u.witness.RatingLink)).Path
	if status, _ := hosttest.OpenLink(t, http.MethodGet, link); status != http.StatusOK {
		t.Errorf("the page of a rating link answers %d", status)
	}
	for _, path := range []string{"/v1/alerts", "/"} {
		response, err := http.Get(u.URL + path)
		u.Must(err)
		u.Must(response.Body.Close())
		if response.StatusCode != http.StatusServiceUnavailable || response.Header.Get("Retry-After") == "" {
			t.Errorf("%s answers %s, with the headers %v", path, response.Status, response.Header)
		}
	}
	return rated
}

// expectNothingLost checks a deployment that has had the time to finish what pushAndRate began.
func (u *upgrading) expectNothingLost(a *hosttest.App, outside *internet, rated string) {
	a.T.Helper()
	ada := hosttest.User{Caller: a.With(u.witness.Token)}
	history := ada.History()
	if !slices.ContainsFunc(history, func(item domain.Item) bool { return strings.HasSuffix(item.Title, "pushed meanwhile") }) {
		a.T.Error("the alert that was pushed meanwhile is not in the history")
	}
	if !slices.ContainsFunc(history, func(item domain.Item) bool { return item.ID == rated && item.Rating == domain.Down }) {
		a.T.Error("the rating that was given meanwhile is not in the history")
	}
	if sent := strings.Count(strings.Join(outside.posted, "\n"), `"title":"Pending"`); sent != 1 {
		a.T.Errorf("the pending delivery was sent %d times", sent)
	}
}

// handleOne runs the next job of the train queue, which must end well within a function's timeout.
func (u *upgrading) handleOne() {
	message, ok := u.Queues.Take(queue.Train)
	if !ok {
		u.T.Fatal("the migration is not on its queue")
	}
	began := u.Now()
	u.Must(u.Pipeline.Handle(u.T.Context(), queue.Train, message.Body))
	u.Queues.Done(message)
	if took := u.Now().Sub(began); took > 30*time.Second {
		u.T.Errorf("one run took %v", took)
	}
}

func TestALargeTableIsMigratedInShortRunsAndLosesNothingMeanwhile(t *testing.T) {
	for format := 1; format < store.FormatVersion; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			u := replaceFunctions(t, format)
			u.addBusyTeam(200)
			u.table.app = u.App
			u.Must(u.Store.BeginMigration(t.Context(), u.Now().Add(-time.Second)))
			rated := u.pushAndRate()

			began := u.Now()
			u.Must(u.Pipeline.Schedule(t.Context()))
			for !store.Must(u.Store.Migrated(t.Context())) {
				u.handleOne()
			}
			t.Logf("the migration took %v", u.Now().Sub(began))
			u.table.app = nil
			u.Advance(time.Hour)
			u.expectNothingLost(u.App, u.outside, rated)
		})
	}
}

// migratingSource lets a migration end after so many reads of a backup.
type migratingSource struct {
	backup.Deployment
	u     *upgrading
	reads int
}

func (m *migratingSource) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	if m.reads--; m.reads == 0 {
		store.Must(m.u.Store.Migrate(ctx))
	}
	return m.Deployment.Records(ctx, want)
}

func TestABackupThatAMigrationOvertakesIsWhole(t *testing.T) {
	for format := 1; format < store.FormatVersion; format++ {
		for reads := 1; ; reads++ {
			u := replaceFunctions(t, format)
			u.Must(u.Store.BeginMigration(t.Context(), u.Now()))
			rated := u.pushAndRate()
			var file bytes.Buffer
			source := &migratingSource{Deployment: backup.Remote{Client: u.Operator.Client}, u: u, reads: reads}
			store.Must(backup.Write(t.Context(), source, &file))

			outside := &internet{feed: presentEntry}
			restored := openFolder(t, t.TempDir(), u.Now(), outside)
			store.Must(backup.Restore(t.Context(), backup.Remote{Client: restored.Operator.Client}, bytes.NewReader(file.Bytes())))
			restored.Advance(30 * time.Minute)
			u.expectNothingLost(restored, outside, rated)
			if t.Failed() {
				t.Fatalf("format %d, migrated before read %d", format, reads)
			}
			if source.reads > 0 { // the backup ended first
				break
			}
		}
	}
}

func TestUntilAMigrationBeginsTheOlderReleaseCanGoOn(t *testing.T) {
	for format := 1; format < store.FormatVersion; format++ {
		u := replaceFunctions(t, format)
		rated := u.pushAndRate()
		u.Advance(10 * time.Minute)

		stamp := table.Key{Partition: "*/format", Sort: "-"}
		item := store.Must(u.Table.Get(t.Context(), table.Strong, stamp))[stamp]
		if stamped := store.Must(store.Decode[int](item)); stamped != format {
			t.Errorf("format %d is now stamped %d", format, stamped)
		}
		for _, job := range store.Must(u.Store.AllJobs(t.Context())) {
			var fields map[string]any
			u.Must(json.Unmarshal(store.Must(json.Marshal(job)), &fields))
			for name := range fields {
				if !slices.Contains([]string{"id", "sends", "feeds", "batch", "wake", "chore"}, name) {
					t.Errorf("format %d has no job with %q", format, name)
				}
			}
		}
		if len(u.outside.posted) > 0 {
			t.Errorf("the new release worked on records of format %d", format)
		}

		u.Must(u.Store.BeginMigration(t.Context(), u.Now()))
		u.Advance(time.Hour)
		u.expectNothingLost(u.App, u.outside, rated)
	}
}
