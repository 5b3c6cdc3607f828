//go:build aws

package awstest

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"feedme/shared/client"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
	"feedme/shared/wire"
)

// itemsOf returns a fixture's items as if they had been written just now.
func itemsOf(t *testing.T, folder string, made time.Time) (writes []table.Write) {
	zipped, err := os.Open(filepath.Join(folder, "table.db.gz"))
	must(t, err)
	defer zipped.Close()
	unzipped, err := gzip.NewReader(zipped)
	must(t, err)
	path := filepath.Join(t.TempDir(), "table.db")
	must(t, os.WriteFile(path, readAll(unzipped), 0o600))
	fixture, err := bolt.Open(path, func() time.Time { return made }, bolt.Options{NoSync: true})
	must(t, err)
	defer fixture.Close()
	items, _, err := fixture.Scan(t.Context(), table.Key{}, math.MaxInt)
	must(t, err)
	for _, item := range items {
		if !item.Expires.IsZero() {
			item.Expires = item.Expires.Add(time.Since(made))
		}
		writes = append(writes, table.Write{Item: item})
	}
	return writes
}

func TestAnUpgradeWaitsForItsDeploymentAndThenMigrates(t *testing.T) {
	for format := 1; format < store.FormatVersion; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) { upgradeFrom(t, format) })
	}
}

// upgradeFrom works no queue once the migration has ended, since the fixture's feeds and destinations are not on
// loopback.
func upgradeFrom(t *testing.T, format int) {
	type list struct{ Items []json.RawMessage }
	var witness struct {
		Now     time.Time
		Token   string
		Inbox   wire.Inbox
		Answers map[string]list
	}
	folder := fmt.Sprint("shared/store/testdata/format", format)
	content, err := os.ReadFile(filepath.Join(folder, "witness.json"))
	must(t, err)
	must(t, json.Unmarshal(content, &witness))
	s := deploy(t)
	_, err = s.table(time.Now).Write(t.Context(), itemsOf(t, folder, witness.Now)...)
	must(t, err)
	schedule := func() error { return s.functions["schedule"].invoke(sample(t, "schedule"), new(json.RawMessage)) }

	for _, status := range []string{"UPDATE_IN_PROGRESS", "UPDATE_ROLLBACK_IN_PROGRESS", "UPDATE_ROLLBACK_FAILED"} {
		s.gate.status.Store(&status)
		if err := schedule(); (err != nil) != strings.HasSuffix(status, "FAILED") {
			t.Errorf("while the stack is %s, the schedule step gave %v", status, err)
		}
	}
	call[client.None](s, witness.Inbox.Token, http.MethodPost, "/v1/inboxes/"+witness.Inbox.ID+"/alerts", wire.PushedAlert{Title: "Meanwhile"})
	if failed := s.handle("classify", s.receive(queue.Classify, 1)); len(failed) > 0 {
		t.Errorf("a job could not be postponed: %s", s.functions["classify"].logged())
	}
	_, err = client.Client{BaseURL: s.url, Token: witness.Token}.Raw(t.Context(), http.MethodGet, "/v1/alerts", nil)
	if problem, _ := errors.AsType[*wire.Problem](err); problem == nil || problem.Status != http.StatusServiceUnavailable {
		t.Errorf("the history answers %v", err)
	}
	if got := s.stamp(); got != format {
		t.Fatalf("a rollback would leave the old release a table of format %d", got)
	}

	s.gate.status.Store(nil)
	must(t, schedule())
	if got := s.stamp(); got != store.FormatVersion || len(s.receive(queue.Train, 1)) > 0 {
		t.Fatalf("the table has format %d, or the migration did not wait for the old functions to end", got)
	}
	s.makeMigrationDue()
	must(t, schedule())
	if failed := s.handle("train", s.receive(queue.Train, 1)); len(failed) > 0 {
		t.Fatalf("the migration failed: %s", s.functions["train"].logged())
	}
	for path, then := range witness.Answers {
		if now := call[list](s, witness.Token, http.MethodGet, path, nil); len(now.Items) != len(then.Items) {
			t.Errorf("%s had %d items, and has %d", path, len(then.Items), len(now.Items))
		}
	}
}

// stamp returns the format version by which a release decides whether it may use the table.
func (s *stack) stamp() int {
	key := table.Key{Partition: "*/format", Sort: "-"}
	items, err := s.table(time.Now).Get(s.Context(), table.Strong, key)
	must(s.T, err)
	version, err := store.Decode[int](items[key])
	must(s.T, err)
	return version
}

// makeMigrationDue saves the test the minutes for which the migration would wait.
func (s *stack) makeMigrationDue() {
	records := store.New(s.table(time.Now), time.Now)
	jobs, err := records.AllJobs(s.Context())
	must(s.T, err)
	for _, job := range jobs {
		if job.Migration != nil {
			must(s.T, records.FinishJobs(s.Context(), job))
			job.ID = store.JobID(time.Now().Add(-time.Minute))
			must(s.T, records.FileJobs(s.Context(), job))
		}
	}
}
